package io.rangefold.runtime.value;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a nested column and the columns of its parts, one level at a time. It serves one
 * thread. The columns that it makes are new, and the caller pays for them.
 */
public final class NestedColumns {
  private final NestedCodec codec;
  private final Text view = new Text();
  private final Text value = new Text();

  /**
   * The elements of some lists or maps.
   *
   * @param offsets those of row {@code i} are {@code [offsets[i], offsets[i + 1])}
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  public record Elements(int[] offsets, Column values) {}

  public NestedColumns(DataType type) {
    codec = new NestedCodec(type);
  }

  /** The elements of the first rows of a LIST or MAP column. A NULL row has none. */
  public Elements elements(Column lists, int rows) {
    NestedCodec element = codec.part(0);
    ColumnBuilder values = new ColumnBuilder(element.type().layout(), rows);
    int[] offsets = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      if (!lists.isNull(row)) {
        value.view(lists.dictionary(), lists.words()[row]);
        for (int at = value.start(); at < value.end(); at = element.skip(value.bytes(), at)) {
          element.addTo(values, value.bytes(), at, view);
        }
      }
      offsets[row + 1] = values.rows();
    }
    return new Elements(offsets, values.build());
  }

  /** The fields of the first rows of a STRUCT column. Those of a NULL row are NULL. */
  public Column[] fields(Column structs, int rows) {
    ColumnBuilder[] fields = new ColumnBuilder[codec.type().fields().size()];
    Arrays.setAll(fields, i -> new ColumnBuilder(codec.part(i).type().layout(), rows));
    for (int row = 0; row < rows; row++) {
      if (structs.isNull(row)) {
        Arrays.stream(fields).forEach(ColumnBuilder::addNull);
        continue;
      }
      value.view(structs.dictionary(), structs.words()[row]);
      int at = value.start();
      for (int i = 0; i < fields.length; at = codec.part(i++).skip(value.bytes(), at)) {
        codec.part(i).addTo(fields[i], value.bytes(), at, view);
      }
    }
    return Arrays.stream(fields).map(ColumnBuilder::build).toArray(Column[]::new);
  }

  /** A LIST or MAP column. The keys of a MAP are not checked; see {@link MapKeys}. */
  public Column lists(Elements elements, boolean @Nullable [] nulls, int rows) {
    return build(
        nulls,
        rows,
        row -> {
          for (int i = elements.offsets[row]; i < elements.offsets[row + 1]; i++) {
            codec.part(0).append(elements.values, i, value);
          }
        });
  }

  public Column structs(Column[] fields, boolean @Nullable [] nulls, int rows) {
    return build(
        nulls,
        rows,
        row -> {
          for (int i = 0; i < fields.length; i++) {
            codec.part(i).append(fields[i], row, value);
          }
        });
  }

  private Column build(boolean @Nullable [] nulls, int rows, IntConsumer appendParts) {
    ColumnBuilder column = new ColumnBuilder(codec.type().layout(), rows);
    for (int row = 0; row < rows; row++) {
      if (nulls != null && nulls[row]) {
        column.addNull();
      } else {
        value.clear();
        appendParts.accept(row);
        column.addBytes(value.bytes(), value.start(), value.end());
      }
    }
    return column.build();
  }
}
