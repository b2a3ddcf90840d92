package io.rangefold.runtime.topk;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.sort.LeastPrefixes;
import io.rangefold.runtime.tuning.Threshold;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * For each left row, the prefix of its k-th best candidate so far. A pick that comes after that is
 * beaten. So are the row's later picks in the same layer, if those come in order, and the kernel
 * can then leave out their ties. Otherwise a layer of NULL keys would give each row all its pairs.
 *
 * <p>Threads share it, since no two have picks of the same left row at one time.
 */
final class CutoffBounds {
  /** A join that is in pieces or picks ties leaves room for so many prefixes for each left row. */
  private static final int EXPECTED_PREFIXES = 8;

  private final LeastPrefixes least;

  /** The number of the last layer in which each row had a pick beaten. */
  private final int[] beatenIn;

  private int layers;

  private CutoffBounds(int leftRows, int count, Reservation memory) {
    least = new LeastPrefixes(count, memory);
    least.reserve(leftRows);
    beatenIn = memory.zeroedInts(leftRows);
  }

  /** Returns null if the count is too large, or the memory too small. */
  static @Nullable CutoffBounds of(Query query, TopKPlan plan, int leftRows, Reservation memory) {
    int count = plan.cutoff().count();
    boolean claimed = plan.picksTies() && count <= EXPECTED_PREFIXES;
    long prefixes = (long) leftRows * count;
    long bytes = Long.BYTES * prefixes + (long) Integer.BYTES * leftRows;
    boolean fits =
        count <= query.threshold(Threshold.RANK_FILTER_LIMIT)
            && prefixes <= Integer.MAX_VALUE / 2
            && (claimed || bytes <= query.grant().offer(Share.OPTIONAL));
    return fits ? new CutoffBounds(leftRows, count, memory) : null;
  }

  static long expectedBytesPerRow(Cutoff cutoff) {
    return (long) Long.BYTES * Math.min(cutoff.count(), EXPECTED_PREFIXES) + Integer.BYTES;
  }

  /** Begins a layer, and tells which of its left positions have had no pick beaten in it. */
  IntPredicate begin(Layer layer) {
    int number = ++layers;
    int[] rows = layer.of(Side.LEFT).rows();
    return position -> beatenIn[rows == null ? position : rows[position]] != number;
  }

  /**
   * Lists the picks of a batch that are not beaten, and returns their number.
   *
   * @param tightens false if the bounds have counted these pairs already
   */
  int select(int[] leftRows, long[] prefixes, int count, int[] kept, boolean tightens) {
    return tightens
        ? least.select(leftRows, prefixes, count, kept)
        : least.listWithin(leftRows, prefixes, count, kept);
  }

  /** Takes note of the picks of a batch that are beaten. */
  void noteBeaten(int[] leftRows, long[] prefixes, int count) {
    for (int i = 0; i < count; i++) {
      if (prefixes[i] > least.bound(leftRows[i])) {
        beatenIn[leftRows[i]] = layers;
      }
    }
  }
}
