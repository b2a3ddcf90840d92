package io.rangefold.engine.catalog;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table over a list of rows of boxed values, each of its column's type. */
public final class ListedTable extends ScannableTable {
  private final List<Field> fields;
  private final List<List<@Nullable Object>> rows;

  public ListedTable(List<Field> fields, List<List<@Nullable Object>> rows) {
    this.fields = fields;
    this.rows = rows;
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double rowCount() {
    return rows.size();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return ConstantRows.of(
        columns.stream().map(column -> fields.get(column).type()).toList(),
        rows.size(),
        (row, column) -> rows.get(row).get(columns.get(column)));
  }

  /** Reads every column. */
  public Operator scan() {
    return scan(IntStream.range(0, fields.size()).boxed().toList(), List.of());
  }
}
