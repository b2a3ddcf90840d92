package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.RowOrder;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.StoredRows;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One sorted partition that does not fit in memory. Three bits of each row are kept there. */
final class RowsOnDisk implements SortedRows {
  private final Query query;
  private final StoredRows stored;
  private final Reservation memory;
  private final int pageRows;
  private final Marks partitions;
  private final Marks peers;

  RowsOnDisk(Query query, StoredRows stored, List<SortKey> orderKeys, Reservation memory) {
    if (stored.rows() >= Integer.MAX_VALUE) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "A window partition has over " + (Integer.MAX_VALUE - 1) + " rows");
    }
    this.query = query.serial();
    this.stored = stored;
    this.memory = memory;
    pageRows = query.morselRows(rows());
    partitions =
        Marks.of(query, rows(), memory, (from, to, marks) -> marks.set(from, from == 0 ? 1 : 0));
    RowOrder order = new RowOrder(orderKeys);
    peers =
        orderKeys.isEmpty()
            ? partitions
            : Marks.byPages(
                query, rows(), memory, (from, to, marks) -> markPeers(order, from, to, marks));
  }

  @Override
  public int rows() {
    return (int) stored.rows();
  }

  @Override
  public boolean areOnDisk() {
    return true;
  }

  @Override
  public Marks partitions() {
    return partitions;
  }

  @Override
  public Marks peers() {
    return peers;
  }

  @Override
  public Fetcher fetcher(List<Integer> columns) {
    return (reader, from, to, reservation) ->
        new Stretch(stored.slice(from, to).load(reader, columns, reservation), from);
  }

  @Override
  public Supplier<NumberedSource.Reader> readers(List<Integer> columns) {
    return () -> newReader(columns);
  }

  private NumberedSource.Reader newReader(List<Integer> columns) {
    Fetcher fetcher = fetcher(columns);
    BatchBuffer buffer = new BatchBuffer(columns.size());
    return new NumberedSource.Reader() {
      private Reservation pageMemory = memory.child();
      private @Nullable Stretch page;

      @Override
      public Batch read(int from, int count) {
        if (page == null || !page.holds(from)) {
          pageMemory.close();
          pageMemory = memory.child();
          page = fetcher.fetch(query, from, from + Math.min(pageRows, rows() - from), pageMemory);
        }
        return buffer.slice(page.relation().columns(), from - page.from(), count);
      }
    };
  }

  private void markPeers(RowOrder order, int from, int to, Marks marks) {
    try (Reservation scratch = memory.child()) {
      List<Integer> all = IntStream.range(0, stored.types().size()).boxed().toList();
      Stretch stretch = fetcher(all).fetch(query, Math.max(0, from - 1), to, scratch);
      Column[] columns = stretch.relation().columns();
      for (int position = from; position < to; position++) {
        int row = position - stretch.from();
        marks.set(position, row == 0 || order.compare(columns, row - 1, columns, row) != 0 ? 1 : 0);
      }
    }
  }
}
