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
    try (Reservation scratch = memory.child()) {
      // Ranking the rows and not the positions gives a row the same code wherever it occurs.
      boolean repeats = shape.subtracts() || size > keys.rows;
      int count = repeats ? keys.rows : size;
      long[] own = repeats ? keys.of : gather(query, keys.of, sequence, from, size, scratch);
      int[] ranks = scratch.ints(count);
      rowOfCode = memory.zeroedInts(count);
      MinMax narrow = keys.identify ? narrowRange(query, own, count) : null;
      int codes =
          narrow != null
              ? offset(own, repeats ? keys.nulls : null, count, narrow, ranks)
              : rank(query, own, count, ranks, scratch);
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
      matrix =
          new WaveletMatrix(
              query,
              coded,
              size,
              MinMax.bitsOf(codes - 1),
              narrow == null && !shape.repeats(),
              memory);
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
