package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.memory.Reservation;

/** One thread's batch of selections on their way down a {@link WaveletMatrix}. */
final class Descent {
  /** The ranges of each selection in turn, at the current level. */
  final int[] starts;

  final int[] ends;

  /** Where the ranges of each selection end. */
  final int[] limits = new int[Batch.MAX_ROWS];

  /** The wanted index among the codes that are left. */
  final long[] indexes = new long[Batch.MAX_ROWS];

  /** The bits that are known of the wanted code. */
  final int[] codes = new int[Batch.MAX_ROWS];

  /** The set that each selection is made from. */
  final int[] sets = new int[Batch.MAX_ROWS];

  int count;
  int ranges;

  /** Makes room for selections of up to so many ranges each. */
  Descent(int mostRanges, Reservation memory) {
    starts = memory.ints(Batch.MAX_ROWS + mostRanges);
    ends = memory.ints(Batch.MAX_ROWS + mostRanges);
  }

  /**
   * Adds a selection, and returns whether there is room for another.
   *
   * @param origin the position with which the matrix begins
   */
  boolean add(RangeSets from, int set, long index, int origin) {
    for (int range = from.first(set), end = from.first(set + 1); range < end; range++) {
      starts[ranges] = from.starts()[range] - origin;
      ends[ranges] = from.ends()[range] - origin;
      ranges += starts[ranges] == ends[ranges] ? 0 : 1;
    }
    limits[count] = ranges;
    indexes[count] = index;
    codes[count] = 0;
    sets[count++] = set;
    return ranges < Batch.MAX_ROWS;
  }

  void clear() {
    count = 0;
    ranges = 0;
  }
}
