package io.rangefold.runtime.range;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.sort.RadixSort;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a sequence of rows, whose keys are ranked and put in a {@link WaveletMatrix}. A
 * {@link Descent} finds in it the row at any index of any set of ranges within the stretch.
 */
final class RankedSequence {
  /** The position in the sequence with which the matrix begins. */
  final int origin;

  final int[] rowOfCode;
  final WaveletMatrix matrix;

  /**
   * What rows are ordered by.
   *
   * @param identify whether rows with equal keys have the very same value, unlike 0.0 and -0.0
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Keys(long[] of, boolean @Nullable [] nulls, int rows, boolean identify) {}

  /**
   * Builds the structure over the rows {@code sequence[from, to)}.
   *
   * @param shape what is known of the sets that will be asked
   */
  RankedSequence(
      Query query,
      Keys keys,
      int[] sequence,
      int from,
      int to,
      RangeSets.Shape shape,
      Reservation memory) {
    origin = from;
    int size = to - from;
    // Ranking the rows and not the positions gives a row the same code wherever it occurs, and
    // saves a gather if nearly all of them do.
    boolean byRow = shape.subtracts() || size >= keys.rows - keys.rows / 8;
    int count = byRow ? keys.rows : size;
    rowOfCode = memory.zeroedInts(count);
    try (Reservation scratch = memory.child()) {
      long[] own = byRow ? keys.of : gather(query, keys.of, sequence, from, size, scratch);
      int[] ranks = scratch.ints(count);
      MinMax narrow = keys.identify ? narrowRange(query, own, count) : null;
      int codes =
          narrow != null
              ? offset(own, byRow ? keys.nulls : null, count, narrow, ranks)
              : rank(query, own, count, ranks, scratch);
      int[] coded = byRow ? scratch.ints(size) : ranks;
      if (byRow) {
        query.parallelRanges(size, (start, end) -> code(sequence, ranks, start, end, coded));
      } else {
        query.parallelRanges(codes, (start, end) -> replacePositions(sequence, start, end));
      }
      boolean distinct = narrow == null && !shape.repeats();
      matrix = new WaveletMatrix(query, coded, size, MinMax.bitsOf(codes - 1), distinct, memory);
    }
  }

  /** Gives some positions the ranks of their rows. */
  private void code(int[] sequence, int[] ranks, int from, int to, int[] codes) {
    for (int i = from; i < to; i++) {
      codes[i] = ranks[sequence[origin + i]];
    }
  }

  /** Gives some codes their rows, in place of their positions. */
  private void replacePositions(int[] sequence, int from, int to) {
    for (int code = from; code < to; code++) {
      rowOfCode[code] = sequence[origin + rowOfCode[code]];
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

  /** The range of the keys, if it has no more values than there are keys. */
  private static @Nullable MinMax narrowRange(Query query, long[] keys, int count) {
    MinMax range = MinMax.of(query, keys, 0, count);
    return Long.compareUnsigned(range.max() - range.min(), count) < 0 ? range : null;
  }

  /**
   * As {@link #rank}, but with no sort, and equal keys share a code. A NULL, whose key is 0, must
   * not stand for it.
   */
  private int offset(
      long[] keys, boolean @Nullable [] nulls, int count, MinMax range, int[] codes) {
    for (int i = 0; i < count; i++) {
      codes[i] = (int) (keys[i] - range.min());
      if (nulls == null || !nulls[i]) {
        rowOfCode[codes[i]] = i;
      }
    }
    return (int) (range.max() - range.min()) + 1;
  }

  /**
   * Gives each key a code in the keys' order, and each code its key's place in {@link #rowOfCode}.
   * Returns the number of codes.
   */
  private int rank(Query query, long[] keys, int count, int[] codes, Reservation parent) {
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
}
