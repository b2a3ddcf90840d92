package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.value.NestedParts;
import java.util.Arrays;

/** Up to a batch of generated values, each named by its row and its index in that row. */
final class Picks {
  final int[] rows = new int[Batch.MAX_ROWS];
  final long[] indexes = new long[Batch.MAX_ROWS];
  int count;

  /** Room for a reader to note where the values are, if they are elements of lists. */
  final NestedParts parts = new NestedParts();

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
    NoInline.run(() -> follow(firsts, from, output));
  }

  /**
   * Picks those of some others that exist in rows of these lengths.
   *
   * @param places receives the place here of each of the others, or -1
   */
  void pickExisting(Picks others, long[] lengths, int[] places) {
    int size = 0;
    for (int i = 0; i < others.count; i++) {
      int exists = (int) ((others.indexes[i] - lengths[others.rows[i]]) >> (Long.SIZE - 1));
      rows[size] = others.rows[i];
      indexes[size] = others.indexes[i];
      places[i] = size | ~exists;
      size -= exists;
    }
    count = size;
  }

  /** Counts the rows that begin at each pick. */
  private void markRows(long[] firsts, int from, int end, long output) {
    for (int row = from + 1; row < end && firsts[row] - output < count; row++) {
      rows[(int) (firsts[row] - output)]++;
    }
  }

  private void follow(long[] firsts, int from, long output) {
    int row = from;
    for (int i = 0; i < count; i++) {
      row += rows[i];
      rows[i] = row;
      indexes[i] = output + i - firsts[row];
    }
  }
}
