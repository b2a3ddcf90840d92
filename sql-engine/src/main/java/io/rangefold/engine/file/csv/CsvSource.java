package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The rows of CSV files. A morsel is a piece. */
final class CsvSource implements Source {
  /** A file of fewer bytes for each row of a batch is not worth another thread. */
  private static final int BYTES_PER_BATCH_ROW = 64;

  private final Query query;
  private final CsvOptions options;
  private final List<Integer> columns;
  private final long estimatedRows;
  private final int parallelism;
  private final Converters converters;
  private final PieceQueue queue;
  private final Reservation memory;

  interface Converters {
    ColumnConverter create(int column, IntToLongFunction lines);
  }

  CsvSource(
      Query query,
      CsvOptions options,
      List<FileLayout> files,
      List<Integer> columns,
      long estimatedRows,
      Converters converters) {
    this.query = query;
    this.options = options;
    this.columns = columns;
    this.estimatedRows = estimatedRows;
    this.parallelism = parallelism(query, files);
    this.converters = converters;
    this.queue = new PieceQueue(query, options, files, Long.MAX_VALUE);
    this.memory = query.memory().child();
    query.onClose(queue::close);
  }

  static int parallelism(Query query, List<FileLayout> files) {
    long bytes = files.stream().mapToLong(layout -> layout.file().size()).sum();
    return (int) Math.min(Short.MAX_VALUE, 1 + bytes / BYTES_PER_BATCH_ROW / query.batchRows());
  }

  @Override
  public Cursor newCursor() {
    return new PieceCursor();
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public int parallelism() {
    return parallelism;
  }

  @Override
  public void close() {
    queue.close();
    memory.close();
  }

  private final class PieceCursor implements Cursor {
    private final List<Integer> distinct = columns.stream().distinct().toList();
    private final List<Integer> places = columns.stream().map(distinct::indexOf).toList();
    private final Records records = new Records(query, options, distinct, memory);
    private final List<ColumnConverter> own =
        distinct.stream().map(column -> converters.create(column, records::lineOf)).toList();
    private PieceQueue.@Nullable Claim claim;

    @Override
    public int nextMorsel() {
      claim = queue.next();
      if (claim == null) {
        return END;
      }
      records.start(claim);
      return claim.number();
    }

    @Override
    public @Nullable Batch nextBatch() {
      if (claim == null) {
        return null;
      }
      InputFile file = claim.layout().file();
      int rows = file.read(records::next);
      return rows == 0 ? null : file.read(() -> convert(rows));
    }

    private Batch convert(int rows) {
      Column[] converted = new Column[own.size()];
      Arrays.setAll(converted, i -> own.get(i).convert(records.cells(i), rows));
      return new Batch(rows, converted).select(places);
    }
  }
}
