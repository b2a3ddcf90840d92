package io.rangefold.engine.file.json;

import io.rangefold.engine.catalog.ColumnPath;
import io.rangefold.engine.file.format.FileQueue;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a file of JSON. A morsel is a block. */
final class JsonSource implements Source {
  private final Query query;
  private final InputFile file;
  private final JsonOptions options;
  private final JsonSchema schema;
  private final List<ColumnPath> columns;
  private final long estimatedRows;
  private final Reservation memory;

  // Guarded by this.
  private final FileQueue queue;
  private @Nullable JsonCutter cutter;
  private int claimed;

  JsonSource(
      Query query,
      InputFile file,
      JsonOptions options,
      JsonSchema schema,
      List<ColumnPath> columns,
      long estimatedRows) {
    this.query = query;
    this.file = file;
    this.options = options;
    this.schema = schema;
    this.columns = columns;
    this.estimatedRows = estimatedRows;
    memory = query.memory().child();
    queue = new FileQueue(List.of(file));
    query.onClose(this::close);
  }

  @Override
  public Cursor newCursor() {
    return new BlockCursor();
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public int parallelism() {
    return (int)
        Math.min(
            Integer.MAX_VALUE,
            1 + options.coding().estimateBytes(file) / JsonCutter.usualBytes(query));
  }

  @Override
  public synchronized void close() {
    queue.stop();
    if (cutter != null) {
      cutter.close();
    }
    memory.close();
  }

  private synchronized int claim(JsonBlock block) {
    return Objects.requireNonNullElse(queue.next(only -> fill(block)), Cursor.END);
  }

  private Optional<Integer> fill(JsonBlock block) throws IOException {
    cutter = cutter == null ? new JsonCutter(query, file, options) : cutter;
    if (cutter.isFinished()) {
      return Optional.empty();
    }
    cutter.next(block, JsonCutter.usualBytes(query));
    return Optional.of(claimed++);
  }

  private final class BlockCursor implements Cursor {
    private final JsonBlock block = new JsonBlock(memory);
    private final RowDecoder rows =
        new RowDecoder(schema, columns, query.options().timeZone(), memory);

    @Override
    public int nextMorsel() {
      return claim(block);
    }

    @Override
    public @Nullable Batch nextBatch() {
      query.checkCancelled();
      int count = file.read(() -> rows.read(block, query.batchRows()));
      return count == 0 ? null : rows.build(count);
    }
  }
}
