package io.rangefold.engine.embed;

import com.google.common.collect.Lists;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import java.util.List;

/** Columns of equal length on the Java heap. */
public final class HeapTable extends ApplicationTable {
  private final List<HeapColumn> columns;
  private final int rows;

  public HeapTable(List<HeapColumn> columns) {
    super(columns.stream().map(HeapColumn::field).toList());
    this.columns = List.copyOf(columns);
    rows = columns.get(0).rows();
    for (HeapColumn column : columns) {
      if (column.rows() != rows) {
        throw new RangefoldException(
            ErrorCode.INVALID_ARGUMENT,
            "Column \"%s\" has %d rows, and the first column has %d"
                .formatted(column.field().name(), column.rows(), rows));
      }
    }
  }

  /** The objects that there are now. */
  public static HeapTable of(Class<?> type, Iterable<?> objects) {
    List<?> copy = Lists.newArrayList(objects);
    return new HeapTable(
        ObjectColumn.of(type).stream().map(column -> HeapColumn.of(column, copy)).toList());
  }

  /** The same rows, as they are to be copied into a table now. */
  public HeapTable toAppend() {
    return new HeapTable(
        columns.stream()
            .map(column -> column.toAppend() == null ? column : column.toAppend().get())
            .toList());
  }

  @Override
  public double rowCount() {
    return rows;
  }

  @Override
  public ColumnStatistics column(int index) {
    return Sample.estimate(input(index), rows);
  }

  @Override
  Source open(Query query, List<Integer> wanted) {
    return scan(query, wanted, wanted.stream().map(this::input).toList(), rows);
  }

  private ColumnScan.Input input(int index) {
    HeapColumn column = columns.get(index);
    return new ColumnScan.Input(column.field().type(), column.readers());
  }
}
