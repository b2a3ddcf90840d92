package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

/** The decoded values of an Arrow dictionary, which may be extended. */
public final class DictionaryValues {
  /** A word, a second word or an offset, and a flag, in arrays that double as they grow. */
  private static final int BYTES_PER_VALUE = 24;

  private final ColumnBuilder values;
  private final ArrayDecoder decoder;
  private final @Nullable Reservation memory;

  /** The values at one moment. Later ones leave it as it is. */
  public record Snapshot(Column column, int size) {}

  /** Makes the empty dictionary of a coded field. */
  public DictionaryValues(ArrowField field, boolean floorsNanos, @Nullable Reservation memory) {
    this.values = new ColumnBuilder(field.type(floorsNanos).layout(), 0);
    this.decoder = ArrayDecoder.of(field.name(), field.uncoded(), floorsNanos, memory);
    this.memory = memory;
  }

  public DictionaryValues append(ArrowArray array) {
    for (int from = 0, count; from < array.rows(); from += count) {
      count = Math.min(Batch.MAX_ROWS, array.rows() - from);
      Column decoded = decoder.decode(array, from, count);
      if (memory != null) {
        memory.checkCancelled();
        memory.grow((long) BYTES_PER_VALUE * count + 2 * decoded.textBytes(0, count));
      }
      values.addAll(decoded, count);
    }
    return this;
  }

  public Snapshot snapshot() {
    return new Snapshot(values.build(), values.rows());
  }
}
