package io.rangefold.engine.embed;

import io.rangefold.engine.mapping.Typing;
import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are in the application's arrays or objects.
 *
 * @param toAppend makes the column as it is to be copied into a table, if that differs
 */
public record HeapColumn(
    Field field,
    int rows,
    Supplier<VectorReader> readers,
    @Nullable Supplier<HeapColumn> toAppend) {
  /** Writes the words of the rows {@code [from, from + count)} to the start of an array. */
  private interface Copier {
    void copy(int from, int count, long[] words);
  }

  public static HeapColumn of(String name, long[] values) {
    return ofWords(
        name,
        DataType.BIGINT,
        values.length,
        (from, count, words) -> System.arraycopy(values, from, words, 0, count));
  }

  public static HeapColumn of(String name, int[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = values[from + i];
          }
        };
    return ofWords(name, DataType.INTEGER, values.length, copier);
  }

  public static HeapColumn of(String name, double[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = Double.doubleToRawLongBits(values[from + i]);
          }
        };
    return ofWords(name, DataType.DOUBLE, values.length, copier);
  }

  public static HeapColumn of(String name, float[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = Double.doubleToRawLongBits(values[from + i]);
          }
        };
    return ofWords(name, DataType.REAL, values.length, copier);
  }

  public static HeapColumn of(String name, boolean[] values) {
    Copier copier =
        (from, count, words) -> {
          for (int i = 0; i < count; i++) {
            words[i] = values[from + i] ? 1 : 0;
          }
        };
    return ofWords(name, DataType.BOOLEAN, values.length, copier);
  }

  private static HeapColumn ofWords(String name, DataType type, int rows, Copier copier) {
    return new HeapColumn(
        new Field(name, type, false),
        rows,
        () -> {
          Column column = Column.ofWords(new long[Math.min(rows, Batch.MAX_ROWS)], null);
          return (from, count) -> {
            copier.copy(from, count, column.words());
            return column;
          };
        },
        null);
  }

  /** A column of objects, whose values the application may change between statements. */
  public static HeapColumn of(ObjectColumn source, List<?> objects) {
    Field field = source.field(objects, Typing.ALL);
    if (!field.nullable() && field.type().isOneWord()) {
      ToLongFunction<Object> word = source.words();
      Copier copier =
          (from, count, words) -> {
            for (int i = 0; i < count; i++) {
              words[i] = word.applyAsLong(ObjectColumn.present(objects.get(from + i)));
            }
          };
      return ofWords(field.name(), field.type(), objects.size(), copier);
    }
    // A table's column drops the digits that it lacks, but a query must not lose them unseen.
    Supplier<Field> current =
        () -> source.isImmutable() ? field : source.field(objects, Typing.ALL);
    return ofObjects(
        source, field, objects, true, () -> ofObjects(source, current.get(), objects, false, null));
  }

  private static HeapColumn ofObjects(
      ObjectColumn source,
      Field field,
      List<?> objects,
      boolean exact,
      @Nullable Supplier<HeapColumn> toAppend) {
    Function<List<?>, Column> converter = source.converter(field.type(), exact);
    VectorReader reader = (from, count) -> converter.apply(objects.subList(from, from + count));
    return new HeapColumn(field, objects.size(), () -> reader, toAppend);
  }
}
