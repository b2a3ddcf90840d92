package io.rangefold.engine.file.arrow;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An Arrow file or stream whose schema has been read and whose messages have been found. */
public final class ArrowDataset extends Dataset {
  private final IpcFile stored;
  private final boolean floorsNanos;

  private ArrowDataset(IpcFile stored, boolean floorsNanos) {
    super(
        stored.file(),
        fieldsOf(stored.columns(), IpcColumn::name, column -> column.field().type(floorsNanos)));
    this.stored = stored;
    this.floorsNanos = floorsNanos;
  }

  public static List<ArrowDataset> inspect(
      Query query, List<InputFile> inputs, boolean floorsNanos) {
    return inputs.stream()
        .map(file -> file.read(() -> new ArrowDataset(IpcFile.read(query, file), floorsNanos)))
        .toList();
  }

  @Override
  public boolean readsFields() {
    return true;
  }

  @Override
  public double rowCount() {
    return (double) stored.rows();
  }

  @Override
  public DataType valueType(int column) {
    return stored.rows() == 0 ? DataType.UNTYPED : super.valueType(column);
  }

  @Override
  public @Nullable String unsupportedType(int column) {
    return select(column).field().unsupported();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    IpcFile selected = stored.withColumns(columns.stream().map(this::select).toList());
    return scanOf(columns, query -> new ArrowSource(query, selected, floorsNanos));
  }

  private IpcColumn select(int column) {
    ColumnPath path = paths().get(column);
    return stored.columns().get(path.column()).select(path.fields());
  }
}
