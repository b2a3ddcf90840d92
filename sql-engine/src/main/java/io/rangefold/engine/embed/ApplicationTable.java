package io.rangefold.engine.embed;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;

/** Data that the application may change between statements, so that nothing about it is kept. */
abstract class ApplicationTable extends ScannableTable {
  private final List<Field> fields;
  private final List<Query.Key<Survey>> surveys;

  ApplicationTable(List<Field> fields) {
    if (fields.isEmpty()) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "A table needs at least one column");
    }
    this.fields = List.copyOf(fields);
    surveys = fields.stream().map(field -> new Query.Key<Survey>()).toList();
  }

  abstract Source open(Query query, List<Integer> columns);

  /** A scan of the inputs that stand for some of the columns. */
  final Source scan(Query query, List<Integer> columns, List<ColumnScan.Input> inputs, int rows) {
    return new ColumnScan(query, rows, inputs, columns.stream().map(surveys::get).toList());
  }

  @Override
  public final List<Field> fields() {
    return fields;
  }

  @Override
  public final Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return new ApplicationScan(this, columns);
  }

  private record ApplicationScan(ApplicationTable table, List<Integer> columns)
      implements Operator {
    @Override
    public List<DataType> types() {
      return columns.stream().map(column -> table.fields.get(column).type()).toList();
    }

    @Override
    public Source open(Query query) {
      return table.open(query, columns);
    }
  }
}
