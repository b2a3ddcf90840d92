package io.rangefold.runtime.flow;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are known when the plan is made, such as those of VALUES. */
public record ConstantRows(List<DataType> types, Relation rows) implements Operator {
  /** Gives the boxed value of a cell, which has its column's type. */
  public interface Cells {
    @Nullable Object get(int row, int column);
  }

  public static ConstantRows of(List<DataType> types, int rows, Cells cells) {
    Column[] columns = new Column[types.size()];
    for (int column = 0; column < columns.length; column++) {
      DataType type = types.get(column);
      ColumnBuilder builder = new ColumnBuilder(type.layout(), rows);
      for (int row = 0; row < rows; row++) {
        Values.add(type, builder, cells.get(row, column));
      }
      columns[column] = builder.build();
    }
    return new ConstantRows(types, new Relation(rows, columns));
  }

  public static ConstantRows empty(List<DataType> types) {
    return of(types, 0, (row, column) -> null);
  }

  @Override
  public Source open(Query query) {
    return rows.scan(query, () -> {});
  }
}
