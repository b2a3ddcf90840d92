package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** An Arrow file or stream whose schema has been read and whose messages have been found. */
public final class ArrowDataset extends Dataset {
  private final IpcFile stored;

  private ArrowDataset(IpcFile stored) {
    super(stored.file(), fieldsOf(stored.columns()));
    this.stored = stored;
  }

  public static List<ArrowDataset> inspect(
      Query query, List<InputFile> inputs, boolean floorsNanos) {
    return inputs.stream()
        .map(file -> file.read(() -> of(IpcFile.read(query, file), floorsNanos)))
        .toList();
  }

  private static ArrowDataset of(IpcFile file, boolean floorsNanos) {
    return new ArrowDataset(
        file.withColumns(
            file.columns().stream()
                .map(each -> each.readAs(each.type(floorsNanos), floorsNanos))
                .toList()));
  }

  @Override
  public double rowCount() {
    return (double) stored.rows();
  }

  @Override
  public boolean isAllNull(int column) {
    return stored.rows() == 0 || stored.columns().get(column).values() instanceof ArrowType.Null;
  }

  @Override
  public @Nullable String unsupportedType(int column) {
    return stored.columns().get(column).type() == null
        ? stored.columns().get(column).typeName()
        : null;
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    IpcFile selected = stored.withColumns(columns.stream().map(stored.columns()::get).toList());
    return scanOf(columns, query -> new ArrowSource(query, selected));
  }
}
