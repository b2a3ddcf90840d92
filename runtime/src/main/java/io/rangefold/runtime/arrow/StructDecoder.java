package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.PartBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes whole structs. */
final class StructDecoder extends ArrayDecoder {
  private final List<ArrayDecoder> children;
  private final PartBuffer[] fields;
  private final PartBuffer structs;
  private final Validity validity = new Validity();

  StructDecoder(
      String name, DataType type, List<ArrayDecoder> children, @Nullable Reservation memory) {
    super(name);
    this.children = children;
    this.fields = new PartBuffer[children.size()];
    this.structs = new PartBuffer(type, memory);
    Arrays.setAll(fields, i -> new PartBuffer(type.part(i), memory));
  }

  @Override
  Column read(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    boolean[] nulls = validity.nulls(array, from, count, hidden);
    for (int i = 0; i < fields.length; i++) {
      Column values = children.get(i).decode(array.children().get(i), from, count, nulls);
      fields[i].clear().addAll(values, 0, count);
    }
    return structs.structColumn(fields, nulls, count);
  }
}
