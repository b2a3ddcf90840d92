package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Column;
import org.jspecify.annotations.Nullable;

/** Decodes the one field that is read of some structs. It is NULL wherever the struct is. */
final class FieldDecoder extends ArrayDecoder {
  private final ArrayDecoder child;
  private final Validity validity = new Validity();

  FieldDecoder(String name, ArrayDecoder child) {
    super(name);
    this.child = child;
  }

  @Override
  Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    boolean[] nulls = validity.nulls(array, from, count, hidden);
    return child.decode(array.children().get(0), from, count, nulls);
  }
}
