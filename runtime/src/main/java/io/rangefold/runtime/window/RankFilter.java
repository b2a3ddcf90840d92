package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.LeastPrefixes;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows whose RANK is certain to exceed a limit, so that a window for the first few rows of
 * each partition sorts little else. A row goes once its thread has seen that many better ones.
 *
 * <p>Every row within the limit stays, and so do enough of the better rows to keep any other beyond
 * it. Where the partitions are too many for this to pay, it stops dropping rows.
 */
record RankFilter(List<SortKey> partitionKeys, List<SortKey> orderKeys, int limit) {

  private static final int BYTES_PER_PARTITION = 128;

  Source over(Query query, Source rows, int width) {
    if (limit > query.threshold(Threshold.RANK_FILTER_LIMIT)) {
      return rows;
    }
    query.counters().note("rank filter");
    Reservation memory = query.memory().child();
    long bytes = Math.min(query.threshold(Threshold.RANK_FILTER_BYTES), 2 * query.bufferBytes());
    return new StreamingSource(query, rows) {
      @Override
      protected Stage newStage() {
        return new Leaders(width, bytes, memory.child());
      }

      @Override
      public void close() {
        super.close();
        memory.close();
      }
    };
  }

  private final class Leaders implements Stage {
    private final List<Integer> columns = partitionKeys.stream().map(SortKey::column).toList();
    private final RowOrder order = new RowOrder(orderKeys);
    private final BatchBuffer buffer;
    private final int[] partitions = new int[Batch.MAX_ROWS];
    private final int[] kept = new int[Batch.MAX_ROWS];
    private final long[] prefixes = new long[Batch.MAX_ROWS];
    private final long maxBytes;
    private final Reservation memory;
    private @Nullable KeyTable table;

    private LeastPrefixes least;

    Leaders(int width, long maxBytes, Reservation memory) {
      buffer = new BatchBuffer(width);
      this.maxBytes = maxBytes;
      this.memory = memory;
      least = new LeastPrefixes(limit, memory);
      table = new KeyTable(partitionKeys.stream().map(SortKey::type).toList(), 0, memory);
    }

    @Override
    public @Nullable Batch first(Batch batch) {
      if (table == null) {
        return batch;
      }
      KeyTable keys = table;
      Batch values = batch.select(columns);
      boolean fits =
          memory.bytes() <= 2 * maxBytes && values.textBytes(0, batch.rows()) <= maxBytes;
      if (fits) {
        NoInline.run(() -> keys.insert(values.columns(), batch.rows(), partitions));
      }
      if (!fits || table.size() * ((long) limit * Long.BYTES + BYTES_PER_PARTITION) > maxBytes) {
        table = null;
        least = new LeastPrefixes(limit, memory);
        memory.close();
        return batch;
      }
      least.reserve(table.size());
      NoInline.run(() -> order.writePrefixes(batch.columns(), batch.rows(), prefixes));
      int count = NoInline.count(() -> least.select(partitions, prefixes, batch.rows(), kept));
      return count == 0 ? null : buffer.gather(batch.columns(), kept, count);
    }
  }
}
