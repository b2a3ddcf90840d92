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
public record RangeSets(int count, int @Nullable [] firsts, int[] starts, int[] ends, Shape shape) {
  /**
   * What may be the case.
   *
   * @param subtracts that a range takes elements away
   * @param repeats that a set holds a row more than once
   * @param mostRanges that a set has so many ranges
   */
  public record Shape(boolean subtracts, boolean repeats, int mostRanges) {}

  int first(int set) {
    return firsts == null ? set : firsts[set];
  }

  int ranges() {
    return first(count);
  }

  long size(int set) {
    if (firsts == null) {
      return (long) ends[set] - starts[set];
    }
    long size = 0;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      size += ends[range] - starts[range];
    }
    return size;
  }

  /** The first position that a set adds, or else the greatest integer. */
  int low(int set) {
    if (firsts == null) {
      return starts[set] < ends[set] ? starts[set] : Integer.MAX_VALUE;
    }
    int low = Integer.MAX_VALUE;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      if (starts[range] < ends[range]) {
        low = Math.min(low, starts[range]);
      }
    }
    return low;
  }

  /** The end of the positions that a set adds, or else 0. */
  int high(int set) {
    if (firsts == null) {
      return starts[set] < ends[set] ? ends[set] : 0;
    }
    int high = 0;
    for (int range = first(set), end = first(set + 1); range < end; range++) {
      if (starts[range] < ends[range]) {
        high = Math.max(high, ends[range]);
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
    return new RangeSets(count, firsts, newStarts, newEnds, shape);
  }
}
