package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.Dataset;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.IntStream;

/** A CSV file with its layout found and its types inferred. */
final class CsvDataset extends Dataset {
  private final CsvOptions options;
  private final FileLayout layout;
  private final List<ColumnReading> readings;
  private final long rows;

  CsvDataset(CsvOptions options, FileLayout layout, List<ColumnReading> readings, long rows) {
    super(
        layout.file(),
        IntStream.range(0, layout.width())
            .mapToObj(i -> new Field(layout.names().list().get(i), readings.get(i).type(), true))
            .toList());
    this.options = options;
    this.layout = layout;
    this.readings = readings;
    this.rows = rows;
  }

  @Override
  public double rowCount() {
    return (double) rows;
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    for (int column : columns) {
      RangefoldException ambiguity = readings.get(column).ambiguity();
      if (ambiguity != null) {
        throw file().named(ambiguity);
      }
    }
    return scanOf(columns, query -> new CsvSource(query, options, layout, columns, rows, readings));
  }
}
