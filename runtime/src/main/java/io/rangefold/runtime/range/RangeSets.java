package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

/**
 * Multisets of the elements of a sequence, each given as some signed ranges of positions. A range
 * that ends before it starts takes the elements between its bounds away, and no value may be taken
 * more often than it is added. So "started, less ended" is a set, as is any union of ranges.
 *
 * @param firsts each set's first range, and then the number of ranges; null if each set has one
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RangeSets(int count, int @Nullable [] firsts, int[] starts, int[] ends) {
  int first(int set) {
    return firsts == null ? set : firsts[set];
  }

  int ranges() {
    return first(count);
  }

  long size(int set) {
    long size = 0;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      size += ends[range] - starts[range];
    }
    return size;
  }

  /** Whether any range takes elements away. */
  boolean subtracts() {
    for (int range = 0; firsts != null && range < ranges(); range++) {
      if (ends[range] < starts[range]) {
        return true;
      }
    }
    return false;
  }

  /** The least bound of the ranges of a set that are not empty, or else the greatest integer. */
  int low(int set) {
    int low = Integer.MAX_VALUE;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      if (starts[range] != ends[range]) {
        low = Math.min(low, Math.min(starts[range], ends[range]));
      }
    }
    return low;
  }

  /** The greatest such bound, or 0. */
  int high(int set) {
    int high = 0;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      if (starts[range] != ends[range]) {
        high = Math.max(high, Math.max(starts[range], ends[range]));
      }
    }
    return high;
  }

  /** The same sets over some of the positions, given how many of those lie before each. */
  RangeSets renumber(Query query, int[] before, Reservation memory) {
    int[] newStarts = memory.ints(ranges());
    int[] newEnds = memory.ints(ranges());
    query.parallelRanges(
        ranges(),
        (from, to) -> {
          for (int range = from; range < to; range++) {
            newStarts[range] = before[starts[range]];
            newEnds[range] = before[ends[range]];
          }
        });
    return new RangeSets(count, firsts, newStarts, newEnds);
  }
}
