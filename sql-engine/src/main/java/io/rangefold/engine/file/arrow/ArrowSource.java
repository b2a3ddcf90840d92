package io.rangefold.engine.file.arrow;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.arrow.ArrayDecoder;
import io.rangefold.runtime.arrow.ArrowArray;
import io.rangefold.runtime.arrow.DictionaryDecoder;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file whose columns are just those to be read. A morsel is a record batch. */
final class ArrowSource implements Source {
  private final Query query;
  private final IpcFile stored;
  private final Reservation memory;
  private final BatchQueue queue;

  private interface Decoder {
    Column decode(ArrowArray array, int from, int count, IpcDictionaries.Values dictionary);
  }

  ArrowSource(Query query, IpcFile stored) {
    this.query = query;
    this.stored = stored;
    this.memory = query.memory().child();
    this.queue = new BatchQueue(query, stored, memory);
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

  private static Decoder decoderOf(IpcColumn column) {
    IpcColumn.Coding coding = column.coding();
    if (coding == null) {
      ArrayDecoder plain = column.newDecoder();
      return (array, from, count, none) -> plain.decode(array, from, count);
    }
    DictionaryDecoder coded = new DictionaryDecoder(column.name(), coding.indexes());
    return (array, from, count, values) ->
        coded.decode(array, from, count, values.column(), values.size());
  }

  private final class BatchCursor implements Cursor {
    private final OpenFile file = new OpenFile();
    private final List<ArrowArray> arrays = new ArrayList<>();

    private List<Decoder> decoders = List.of();
    private Reservation buffers = memory.child();
    private BatchQueue.@Nullable Claim claim;
    private int position;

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
      return current == null || position == rows ? null : stored.file().read(() -> decode(current));
    }

    private int start(BatchQueue.Claim next) throws IOException {
      List<IpcColumn> columns = stored.columns();
      if (decoders.isEmpty()) {
        decoders = columns.stream().map(ArrowSource::decoderOf).toList();
      }
      IpcBody body = new IpcBody(file, next.message(), buffers);
      for (IpcColumn column : columns) {
        arrays.add(body.array(column.stored(), column.place()));
      }
      return next.message().rows();
    }

    private Batch decode(BatchQueue.Claim current) {
      int count = Math.min(rows - position, query.batchRows());
      Column[] decoded = new Column[arrays.size()];
      Arrays.setAll(
          decoded,
          i ->
              decoders
                  .get(i)
                  .decode(arrays.get(i), position, count, current.dictionaries().get(i)));
      position += count;
      return new Batch(count, decoded);
    }
  }
}
