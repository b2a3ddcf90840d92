package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;

/** Decodes the one field that is read of some structs. It is NULL wherever the struct is. */
final class FieldDecoder extends ArrayDecoder {
  private final ArrayDecoder child;
  private final Validity validity = new Validity();
  private final ColumnBuffer output = new ColumnBuffer();
  private final int[] rows = new int[Batch.MAX_ROWS];

  FieldDecoder(String name, ArrayDecoder child) {
    super(name);
    this.child = child;
  }

  @Override
  Column read(ArrowArray array, int from, int count) {
    Column values = child.decode(array.children().get(0), from, count);
    boolean[] nulls = validity.nulls(array, from, count);
    if (nulls == null) {
      return values;
    }
    for (int row = 0; row < count; row++) {
      rows[row] = nulls[row] ? -1 : row;
    }
    return output.gatherOrNull(values, rows, count);
  }
}
