package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.Scatter;
import io.rangefold.runtime.sort.Spread;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a value falls among keys that are sorted within clusters, in about two cache misses.
 *
 * <p>The leading bits of the value pick a segment of its cluster. Each segment spreads its own
 * range of keys evenly over about as many slots as it has keys, which follows a skewed distribution
 * piece by piece. A slot gives a position, and a binary search of its few keys does the rest. Where
 * there will be few searches there are fewer slots, down to a plain binary search.
 */
final class KeyDirectory {
  private static final int SEGMENT_BITS = 10;
  private static final int PART_BITS = 8;
  private static final int COUNTED_KEYS = 4;

  /**
   * So few keys at each end of a cluster are left to its outer segments, however far out they lie.
   */
  private static final int KEYS_PER_OUTLIER = 256;

  private static final int MIN_KEYS_PER_SEGMENT_BITS = 8;

  // A segment's words.
  private static final int LEAST = 0;
  private static final int GREATEST = 1;
  private static final int SLOT_AND_SHIFT = 2;
  private static final int STRIDE = 3;

  private final Query query;
  private final long[] keys;
  private final long min;
  private final long max;
  private final int segmentBits;
  private final int segmentShift;
  private final int segmentCount;
  private final long[] segments;
  private final int[] slots;

  /**
   * Indexes keys of which cluster {@code c} is {@code [starts[c], starts[c + 1])}.
   *
   * @param searches how many searches to expect
   */
  KeyDirectory(
      Query query, long[] keys, int[] starts, int clusters, long searches, Reservation memory) {
    this.query = query;
    int size = starts[clusters];
    this.keys = padded(keys, size, memory);
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    int wanted =
        Math.min(SEGMENT_BITS, Spread.bitsOf(Math.min(size, searches)) - MIN_KEYS_PER_SEGMENT_BITS);
    segmentBits = Math.max(0, wanted - Spread.bitsOf(clusters - 1L));
    for (int cluster = 0; segmentBits > 0 && cluster < clusters; cluster++) {
      if (starts[cluster] < starts[cluster + 1]) {
        int outliers = (starts[cluster + 1] - starts[cluster]) / KEYS_PER_OUTLIER;
        least = Math.min(least, keys[starts[cluster] + outliers]);
        greatest = Math.max(greatest, keys[starts[cluster + 1] - 1 - outliers]);
      }
    }
    min = least > greatest ? 0 : least;
    max = least > greatest ? 0 : greatest;
    segmentShift = Math.max(0, Spread.bitsOf(max - min) - segmentBits);
    int count = clusters << segmentBits;
    segmentCount = count;
    int[] firstKeys = segmentBits == 0 ? starts : segmentStarts(starts, clusters);
    int thinning = Spread.bitsOf(size / (2 * searches + 1));
    segments = memory.longs(Math.multiplyExact(count, STRIDE));
    // Each segment has a slot for the values below its keys, and at least one more.
    slots = memory.ints((size >>> thinning) + 3 * count + 1);
    int tasks = Math.min(count, size / Batch.MAX_ROWS / 8 + 1);
    query.parallel(
        tasks,
        task -> {
          for (int segment = (int) ((long) count * task / tasks);
              segment < (long) count * (task + 1) / tasks;
              segment++) {
            int from = firstKeys[segment];
            int to = firstKeys[segment + 1];
            fill(
                segment,
                from,
                to,
                (from >>> thinning) + 3 * segment,
                (to >>> thinning) + 3 * segment + 3);
          }
        });
    slots[(size >>> thinning) + 3 * count] = size;
    query.counters().touch(size);
  }

  /** Parts rows by the stretch of the keys in which a search for their bounds will land. */
  Scatter part(int @Nullable [] clusters, long[] bounds, int rows, Reservation memory) {
    int shift = Math.max(0, Spread.bitsOf(segmentCount - 1L) - PART_BITS);
    return new Scatter(
        query,
        rows,
        ((segmentCount - 1) >>> shift) + 1,
        (from, to, buckets) -> {
          copyClusters(clusters, from, to, buckets);
          toParts(bounds, from, to, shift, buckets);
        },
        memory);
  }

  /** Copies clusters, of which null stands for 0 throughout. */
  static void copyClusters(int @Nullable [] clusters, int from, int to, int[] target) {
    if (clusters == null) {
      Arrays.fill(target, from, to, 0);
    } else {
      System.arraycopy(clusters, from, target, from, to - from);
    }
  }

  private void toParts(long[] bounds, int from, int to, int shift, int[] clusters) {
    for (int row = from; row < to; row++) {
      clusters[row] = segmentOf(Math.max(0, clusters[row]), bounds[row]) >>> shift;
    }
  }

  private int segmentOf(int cluster, long value) {
    return cluster << segmentBits
        | (int) ((Math.max(min, Math.min(max, value)) - min) >>> segmentShift);
  }

  private int[] segmentStarts(int[] starts, int clusters) {
    int[] firstKeys = new int[(clusters << segmentBits) + 1];
    for (int segment = 0; segment < clusters << segmentBits; segment++) {
      int cluster = segment >>> segmentBits;
      int low = Math.max(starts[cluster], firstKeys[segment]);
      for (int high = starts[cluster + 1]; low < high; ) {
        int middle = (low + high) >>> 1;
        if (segmentOf(cluster, keys[middle]) <= segment) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      firstKeys[segment + 1] = low;
    }
    return firstKeys;
  }

  /** Slot {@code s} of the segment holds the keys {@code [slots[s], slots[s + 1])}. */
  private void fill(int segment, int from, int to, int firstSlot, int endSlot) {
    long least = from < to ? keys[from] : 0;
    long greatest = from < to ? keys[to - 1] : 0;
    int room = endSlot - firstSlot - 1;
    int shift = Math.max(0, Spread.bitsOf(greatest - least) - Spread.bitsOf(room));
    while (Long.compareUnsigned((greatest - least) >>> shift, room) >= 0) {
      shift++;
    }
    segments[segment * STRIDE + LEAST] = least;
    segments[segment * STRIDE + GREATEST] = greatest;
    segments[segment * STRIDE + SLOT_AND_SHIFT] = (firstSlot + 1L) << Integer.SIZE | shift;
    int endUsed = firstSlot + 2 + (int) ((greatest - least) >>> shift);
    Arrays.fill(slots, firstSlot, endUsed, from < to ? to : from);
    for (int i = to - 1; i >= from; i--) {
      slots[firstSlot + 1 + (int) ((keys[i] - least) >>> shift)] = i;
    }
    for (int slot = endUsed - 2, next = slots[endUsed - 1]; slot >= firstSlot; slot--) {
      next = Math.min(next, slots[slot]);
      slots[slot] = next;
    }
    Arrays.fill(slots, endUsed, endSlot, to);
  }

  /** One thread's searches. Each step is taken for a whole batch, so that cache misses overlap. */
  final class Search {
    /** For each bound, the greatest key that lies before its place, within its slot's own range. */
    private final long[] values = new long[Batch.MAX_ROWS];

    private final int[] ends = new int[Batch.MAX_ROWS];

    /**
     * For each of the bounds {@code [start, end)}, writes to the same place the position of the
     * first key of its cluster that is not less than it or, if {@code after}, that is greater.
     *
     * @param positions holds each bound's cluster beforehand; {@link Clusters#NONE} gives 0
     */
    void find(long[] bounds, int start, int end, boolean after, int[] positions) {
      for (int from = start; from < end; from += Batch.MAX_ROWS) {
        int count = Math.min(Batch.MAX_ROWS, end - from);
        locate(bounds, from, count, after ? 0 : 1, positions);
        query.counters().touch((long) count * COUNTED_KEYS + refine(from, count, positions));
      }
    }

    private void locate(long[] bounds, int from, int count, int step, int[] positions) {
      for (int i = 0; i < count; i++) {
        int cluster = positions[from + i];
        long bound = bounds[from + i];
        int at = segmentOf(Math.max(0, cluster), bound) * STRIDE;
        long least = segments[at + LEAST];
        long greatest = segments[at + GREATEST];
        long slotAndShift = segments[at + SLOT_AND_SHIFT];
        int first = (int) (slotAndShift >>> Integer.SIZE);
        int slot =
            bound < least
                ? first - 1
                : first + (int) ((Math.min(bound, greatest) - least) >>> slotAndShift);
        slot &= ~cluster >> 31;
        values[i] = bound > greatest ? greatest : bound - step;
        positions[from + i] = slots[slot];
        ends[i] = slots[slot + 1];
      }
    }

    /**
     * A slot's keys are so close to its values that the sign of a difference compares them. The
     * last few are all read, since the end of a loop over them would be mispredicted.
     */
    private int refine(int from, int count, int[] positions) {
      int halvings = 0;
      for (int i = 0; i < count; i++) {
        int start = positions[from + i];
        int end = ends[i];
        long value = values[i];
        for (; end - start > COUNTED_KEYS; halvings++) {
          int middle = (start + end) >>> 1;
          int above = (int) ((value - keys[middle]) >> 63);
          end += (middle - end) & above;
          start += (middle + 1 - start) & ~above;
        }
        long first = value - keys[start];
        long second = first | value - keys[start + 1];
        long third = second | value - keys[start + 2];
        long fourth = third | value - keys[start + 3];
        positions[from + i] =
            Math.min(
                end,
                start
                    + COUNTED_KEYS
                    + (int) ((first >> 63) + (second >> 63) + (third >> 63) + (fourth >> 63)));
      }
      return halvings;
    }
  }

  /** The keys in an array from which a search may read a few past the last. */
  private static long[] padded(long[] keys, int size, Reservation memory) {
    if (keys.length >= size + COUNTED_KEYS) {
      return keys;
    }
    long[] copy = memory.longs(size + COUNTED_KEYS);
    System.arraycopy(keys, 0, copy, 0, size);
    return copy;
  }
}
