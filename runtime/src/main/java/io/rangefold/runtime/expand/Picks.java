package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.value.NestedParts;
import java.util.Arrays;

/**
 * Up to a batch of generated values that follow one another, each named by its row and its index in
 * that row.
 */
final class Picks {
  final int[] rows = new int[Batch.MAX_ROWS];
  int count;

  /** Room for a reader to note where the values are, if they are elements of lists. */
  final NestedParts parts = new NestedParts();

  /** For each picked row, the index of any of its values minus that value's place here. */
  private final long[] shifts = new long[Batch.MAX_ROWS];

  private final int[] origins = new int[Batch.MAX_ROWS];

  /**
   * Picks the outputs from a number on. Rows have few values each and in no pattern, so no loop
   * here runs over one row's values: its end would be mispredicted.
   *
   * @param firsts the number of each row's first output, from {@code from} to {@code end}
   * @param from the row that has that output
   */
  void pick(long[] firsts, int from, int end, long output, int outputs) {
    count = outputs;
    Arrays.fill(rows, 0, outputs, 0);
    markRows(firsts, from, end, output);
    NoInline.run(() -> follow(from));
  }

  /**
   * Picks those of some others that exist in rows of these lengths.
   *
   * @param places receives the place here of each of the others, or -1
   */
  void pickExisting(Picks others, long[] lengths, int[] places) {
    int size = 0;
    for (int i = 0; i < others.count; i++) {
      int row = others.rows[i];
      long index = others.index(i);
      int exists = (int) ((index - lengths[row]) >> (Long.SIZE - 1));
      rows[size] = row;
      shifts[row] = (shifts[row] & ~exists) | ((index - size) & exists);
      places[i] = size | ~exists;
      size -= exists;
    }
    count = size;
  }

  /** The index of a picked value within its row. */
  long index(int pick) {
    return shifts[rows[pick]] + pick;
  }

  /** Finds the picked values, given where each row's first one is and how far apart they are. */
  void locate(int[] firsts, int stride, int[] places) {
    if (count == 0) {
      return;
    }
    for (int row = rows[0], last = rows[count - 1]; row <= last; row++) {
      origins[row] = firsts[row] + (int) shifts[row] * stride;
    }
    for (int i = 0; i < count; i++) {
      places[i] = origins[rows[i]] + i * stride;
    }
  }

  /** Counts the rows that begin at each pick. */
  private void markRows(long[] firsts, int from, int end, long output) {
    shifts[from] = output - firsts[from];
    for (int row = from + 1; row < end && firsts[row] - output < count; row++) {
      rows[(int) (firsts[row] - output)]++;
      shifts[row] = output - firsts[row];
    }
  }

  private void follow(int from) {
    int row = from;
    for (int i = 0; i < count; i++) {
      row += rows[i];
      rows[i] = row;
    }
  }
}
