package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.relation.RadixPartitioner;
import io.rangefold.runtime.tuning.Threshold;
import org.jspecify.annotations.Nullable;

/**
 * Sets of ranges, partitioned by the stretch of the sequence in which they begin. A structure over
 * one stretch has fewer levels than one over the whole sequence, and stays in the cache.
 *
 * @param sets those of stretch {@code i} are from {@code firsts[i]} to {@code firsts[i + 1]}
 * @param lows the first position that a stretch's sets reach
 * @param highs the end of the positions that they reach, which may lie in a later stretch
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Stretches(int count, int[] sets, int[] firsts, int[] lows, int[] highs) {
  /** A stretch is this many times as long as the mean set, so that stretches overlap little. */
  private static final int SETS_PER_LENGTH = 4;

  private static final int MAX_COUNT = 1 << 15;

  /** Returns null if the sets reach so far that the stretches would be few, or overlap much. */
  static @Nullable Stretches of(Query query, RangeSets sets, int size, Reservation memory) {
    long reach = 0;
    for (int set = 0; set < sets.count(); set++) {
      reach += Math.max(0, sets.high(set) - sets.low(set));
    }
    long wanted =
        Math.max(
            query.threshold(Threshold.RANKED_STRETCH_ROWS), SETS_PER_LENGTH * reach / sets.count());
    // The last quarter of a power of two is left for the sets that reach into the next stretch.
    long power = 1L << MinMax.bitsOf(Math.max(wanted - 1, size / MAX_COUNT));
    int length = (int) Math.min(size, power - power / SETS_PER_LENGTH);
    int count = size / length + 1;
    if (count <= 2 * query.threads()) {
      return null;
    }
    RadixPartitioner.Buckets buckets =
        (from, to, target) -> {
          for (int set = from; set < to; set++) {
            target[set] = Math.min(sets.low(set), size) / length;
          }
        };
    RadixPartitioner scatter = new RadixPartitioner(query, sets.count(), count, buckets, memory);
    Stretches stretches =
        new Stretches(
            count, scatter.order(memory), scatter.starts(), memory.ints(count), memory.ints(count));
    query.parallel(count, stretch -> stretches.measure(sets, stretch));
    long total = 0;
    for (int stretch = 0; stretch < count; stretch++) {
      total += Math.max(0, stretches.highs[stretch] - stretches.lows[stretch]);
    }
    return total <= 2L * size ? stretches : null;
  }

  private void measure(RangeSets all, int stretch) {
    int low = Integer.MAX_VALUE;
    int high = 0;
    for (int i = firsts[stretch]; i < firsts[stretch + 1]; i++) {
      low = Math.min(low, all.low(sets[i]));
      high = Math.max(high, all.high(sets[i]));
    }
    lows[stretch] = low;
    highs[stretch] = high;
  }
}
