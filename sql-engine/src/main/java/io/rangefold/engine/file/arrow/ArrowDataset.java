package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.Dataset;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.MatchedColumns;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.IntStream;

/** Arrow files and streams whose schemas have been read and whose messages have been found. */
public final class ArrowDataset extends Dataset {
  private final List<IpcFile> files;
  private final MatchedColumns matched;
  private final boolean floorsNanos;

  public ArrowDataset(Query query, List<InputFile> inputs, boolean floorsNanos) {
    this.floorsNanos = floorsNanos;
    files = inputs.stream().map(file -> file.read(() -> IpcFile.read(query, file))).toList();
    matched = new MatchedColumns(files, floorsNanos);
  }

  @Override
  public List<Field> fields() {
    return matched.fields();
  }

  @Override
  public double rowCount() {
    return (double) files.stream().mapToLong(IpcFile::rows).sum();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    matched.checkReadable(columns);
    List<IpcFile> selected =
        IntStream.range(0, files.size()).mapToObj(file -> select(file, columns)).toList();
    return scanOf(columns, query -> new ArrowSource(query, selected));
  }

  private IpcFile select(int index, List<Integer> columns) {
    IpcFile file = files.get(index);
    List<IpcColumn> selected =
        columns.stream()
            .map(
                column ->
                    file.columns()
                        .get(matched.placeIn(index, column))
                        .readAs(matched.typeIn(index, column), floorsNanos))
            .toList();
    return new IpcFile(file.file(), selected, file.messages(), file.batches(), file.rows());
  }
}
