package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.arrow.ArrayDecoder;
import io.rangefold.runtime.arrow.ArrowArray;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.PartBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file whose columns are just those to be read. A morsel is a record batch. */
final class ArrowSource implements Source {
  private final Query query;
  private final IpcFile stored;
  private final boolean floorsNanos;
  private final Reservation memory;
  private final BatchQueue queue;

  ArrowSource(Query query, IpcFile stored, boolean floorsNanos) {
    this.query = query;
    this.stored = stored;
    this.floorsNanos = floorsNanos;
    this.memory = query.memory().child();
    this.queue = new BatchQueue(stored, new IpcDictionaries(stored.columns(), floorsNanos, memory));
  }

  @Override
  public Cursor newCursor() {
    return new BatchCursor();
  }

  @Override
  public long estimatedRows() {
    return stored.rows();
  }

  @Override
  public int parallelism() {
    return stored.batches();
  }

  @Override
  public void close() {
    memory.close();
  }

  private ArrayDecoder decoderOf(IpcColumn column) {
    return ArrayDecoder.of(column.name(), column.field(), floorsNanos, memory);
  }

  private final class BatchCursor implements Cursor {
    private final OpenFile file = new OpenFile();
    private final List<ArrowArray> arrays = new ArrayList<>();

    private List<ArrayDecoder> decoders = List.of();
    private Reservation buffers = memory.child();
    private BatchQueue.@Nullable Claim claim;
    private int position;
    private int rowsAtOnce;

    /** Negative until the claimed batch has been read. */
    private int rows;

    BatchCursor() {
      query.onClose(file::close);
    }

    @Override
    public int nextMorsel() {
      arrays.clear();
      buffers.close();
      BatchQueue.Claim next = queue.next(file);
      claim = next;
      if (next == null) {
        file.close();
        return END;
      }
      buffers = memory.child();
      position = 0;
      rows = -1;
      return next.number();
    }

    @Override
    public @Nullable Batch nextBatch() {
      BatchQueue.Claim current = claim;
      if (current != null && rows < 0) {
        rows = stored.file().read(() -> start(current));
      }
      return current == null || position == rows ? null : stored.file().read(this::decode);
    }

    private int start(BatchQueue.Claim next) throws IOException {
      List<IpcColumn> columns = stored.columns();
      if (decoders.isEmpty()) {
        decoders = columns.stream().map(ArrowSource.this::decoderOf).toList();
      }
      IpcBody body = new IpcBody(file, next.message(), next.dictionaries()::get, buffers);
      for (IpcColumn column : columns) {
        arrays.add(body.array(column.field(), column.place()));
      }
      long nestedBytes = arrays.stream().mapToLong(ArrowArray::childBytes).max().orElse(0);
      rowsAtOnce = PartBuffer.rowsAtOnce(next.message().rows(), (double) nestedBytes);
      return next.message().rows();
    }

    private Batch decode() {
      int count = Math.min(rows - position, Math.min(rowsAtOnce, query.batchRows()));
      Column[] decoded = new Column[arrays.size()];
      Arrays.setAll(decoded, i -> decoders.get(i).decode(arrays.get(i), position, count));
      position += count;
      return new Batch(count, decoded);
    }
  }
}
