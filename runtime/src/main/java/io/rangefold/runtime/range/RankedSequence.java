package io.rangefold.runtime.range;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.sort.RadixSort;

/**
 * A stretch of a sequence of rows, whose keys are ranked and put in a {@link WaveletMatrix}. It
 * gives the row at any index of any set of ranges within the stretch, in order of the keys.
 */
final class RankedSequence {
  private final int origin;
  private final int[] rowOfCode;
  private final WaveletMatrix matrix;

  /**
   * What rows are ordered by.
   *
   * @param identify whether rows with equal keys have the very same value, unlike 0.0 and -0.0
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Keys(long[] of, int rows, boolean identify) {}

  /**
   * Builds the structure over the rows {@code sequence[from, to)}.
   *
   * @param cancels whether a row may be added at one position and taken away at another
   */
  RankedSequence(
      Query query,
      Keys keys,
      int[] sequence,
      int from,
      int to,
      boolean cancels,
      Reservation memory) {
    origin = from;
    int size = to - from;
    try (Reservation scratch = memory.child()) {
      // Ranking the rows and not the positions gives a row the same code wherever it occurs.
      boolean repeats = cancels || size > keys.rows;
      int count = repeats ? keys.rows : size;
      long[] own = repeats ? keys.of : gather(query, keys.of, sequence, from, size, scratch);
      int[] ranks = scratch.ints(count);
      rowOfCode = memory.zeroedInts(count);
      int codes = rank(query, own, count, keys.identify, ranks, scratch);
      int[] coded = repeats ? scratch.ints(size) : ranks;
      query.parallelRanges(
          repeats ? size : codes,
          (start, end) -> {
            for (int i = start; i < end; i++) {
              if (repeats) {
                coded[i] = ranks[sequence[from + i]];
              } else {
                rowOfCode[i] = sequence[from + rowOfCode[i]];
              }
            }
          });
      matrix = new WaveletMatrix(query, coded, size, MinMax.bitsOf(codes - 1), memory);
    }
  }

  private static long[] gather(
      Query query, long[] keys, int[] sequence, int first, int size, Reservation memory) {
    long[] gathered = memory.longs(size);
    query.parallelRanges(
        size,
        (from, to) -> RowLists.gather(keys, sequence, first + from, to - from, gathered, from));
    return gathered;
  }

  /**
   * Gives each key a code in the keys' order, and each code a key's place in {@link #rowOfCode}.
   * Returns the number of codes. Keys of a narrow range need no sort.
   */
  private int rank(
      Query query, long[] keys, int count, boolean identify, int[] codes, Reservation parent) {
    MinMax range = identify ? MinMax.of(query, keys, 0, count) : null;
    if (range != null && Long.compareUnsigned(range.max() - range.min(), count) < 0) {
      for (int i = 0; i < count; i++) {
        codes[i] = (int) (keys[i] - range.min());
        rowOfCode[codes[i]] = i;
      }
      return (int) (range.max() - range.min()) + 1;
    }
    try (Reservation scratch = parent.child()) {
      int[] order = RadixSort.sort(query, keys, count, scratch).order();
      query.parallelRanges(
          count,
          (from, to) -> {
            for (int code = from; code < to; code++) {
              codes[order[code]] = code;
              rowOfCode[code] = order[code];
            }
          });
    }
    return count;
  }

  /**
   * Writes, for each of the sets {@code listed[from, to)} that has the wanted index, a row with the
   * key at that index. Threads may select at once.
   */
  void select(
      Query query,
      RangeSets sets,
      int[] listed,
      int from,
      int to,
      Selections wanted,
      Descent batch) {
    for (int i = from; i < to; i++) {
      long index = wanted.indexes()[listed[i]];
      if (index >= 0
          && index < sets.size(listed[i])
          && !batch.add(sets, listed[i], index, origin)) {
        finish(query, batch, wanted.rows());
      }
    }
    finish(query, batch, wanted.rows());
  }

  private void finish(Query query, Descent batch, int[] rows) {
    query.checkCancelled();
    if (batch.ranges == batch.count) {
      matrix.selectInRanges(batch);
    } else {
      matrix.selectInSets(query, batch);
    }
    for (int i = 0; i < batch.count; i++) {
      rows[batch.sets[i]] = rowOfCode[batch.codes[i]];
    }
    query.counters().touch((long) batch.ranges * matrix.bits());
    batch.clear();
  }
}
