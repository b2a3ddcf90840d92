package io.rangefold.engine.catalog;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.Stream;

/**
 * The target of an UPDATE, DELETE or MERGE: a stored table with one more column, each row's
 * address.
 */
public final class AddressedTable extends ScannableTable {
  private final StoredTable table;

  public AddressedTable(StoredTable table) {
    this.table = table;
  }

  public StoredTable table() {
    return table;
  }

  @Override
  public List<Field> fields() {
    return withAddress(table.fields());
  }

  public static List<Field> withAddress(List<Field> fields) {
    String name = "row address";
    while (fields.stream().map(Field::name).anyMatch(name::equalsIgnoreCase)) {
      name += "'";
    }
    return Stream.concat(fields.stream(), Stream.of(new Field(name, DataType.BIGINT, false)))
        .toList();
  }

  @Override
  public double rowCount() {
    return table.rowCount();
  }

  @Override
  public ColumnStatistics column(int index) {
    return index < table.schema().columns().size() ? table.column(index) : super.column(index);
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return table.scan(columns, hints);
  }
}
