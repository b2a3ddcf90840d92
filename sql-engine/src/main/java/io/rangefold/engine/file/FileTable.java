package io.rangefold.engine.file;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;

/** Files as a table, for one execution. */
final class FileTable extends ScannableTable {
  private final Dataset dataset;
  private final List<Field> fields;

  FileTable(Dataset dataset) {
    this.dataset = dataset;
    this.fields = dataset.fields();
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double rowCount() {
    return (double) dataset.estimatedRows();
  }

  @Override
  public ColumnStatistics column(int index) {
    return dataset.statistics(index);
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return new Operator() {
      @Override
      public List<DataType> types() {
        return columns.stream().map(column -> fields.get(column).type()).toList();
      }

      @Override
      public Source open(Query query) {
        return dataset.scan(query, columns, hints);
      }
    };
  }
}
