package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive entries of a leaf, on their way into a file. They are at most a batch.
 *
 * @param values those of the {@code count} entries that have one
 * @param repetitions each entry's level, unsigned; null if all are 0
 * @param definitions likewise; null if all the entries have values
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
record Stripe(
    Column values,
    int count,
    int entries,
    byte @Nullable [] repetitions,
    byte @Nullable [] definitions) {
  /** The rows of a flat column. */
  static Stripe of(Column all, int rows) {
    if (all.nulls() == null) {
      return new Stripe(all, rows, rows, null, null);
    }
    int[] present = new int[rows];
    byte[] definitions = new byte[rows];
    int count = 0;
    for (int row = 0; row < rows; row++) {
      present[count] = row;
      definitions[row] = (byte) (all.isNull(row) ? 0 : 1);
      count += definitions[row];
    }
    Column values = new ColumnBuffer(count).gather(all, present, count);
    return new Stripe(values, count, rows, null, definitions);
  }

  boolean beginsRow() {
    return repetitions == null || repetitions[0] == 0;
  }
}
