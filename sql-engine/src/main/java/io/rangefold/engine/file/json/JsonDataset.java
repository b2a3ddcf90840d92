package io.rangefold.engine.file.json;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.table.ColumnBound;
import java.util.List;

/** One file of JSON, with the columns that were found for it and the files beside it. */
final class JsonDataset extends Dataset {
  private final JsonOptions options;
  private final JsonSchema schema;
  private final double rows;

  JsonDataset(InputFile file, JsonOptions options, JsonSchema schema, double rows) {
    super(file, schema.fields());
    this.options = options;
    this.schema = schema;
    this.rows = rows;
  }

  @Override
  public double rowCount() {
    return rows;
  }

  @Override
  public boolean readsFields() {
    return true;
  }

  @Override
  public boolean isSampled() {
    return schema.sampled();
  }

  @Override
  public Dataset withKnownColumns() {
    return schema.sampled()
        ? new JsonDataset(file(), options, schema.ignoringUnknown(), rows)
        : this;
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    List<ColumnPath> read = columns.stream().map(paths()::get).toList();
    return scanOf(
        columns, query -> new JsonSource(query, file(), options, schema, read, Math.round(rows)));
  }
}
