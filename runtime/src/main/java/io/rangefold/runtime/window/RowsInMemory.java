package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Rows that fit in memory. Only the columns that functions read are copied into sorted order. */
final class RowsInMemory implements SortedRows {
  private final int rows;
  private final SortOrder order;
  private final Marks partitions;
  private final Marks peers;

  RowsInMemory(
      Query query,
      Relation relation,
      List<SortKey> partitionKeys,
      List<SortKey> orderKeys,
      Reservation memory) {
    rows = relation.rows();
    List<SortKey> keys = Stream.concat(partitionKeys.stream(), orderKeys.stream()).toList();
    order = SortOrder.withBreaks(query, relation, keys, partitionKeys.size(), memory);
    partitions = breaksOf(query, SortOrder.LEADING_KEY_BIT, memory);
    peers = orderKeys.isEmpty() ? partitions : breaksOf(query, SortOrder.ANY_KEY_BIT, memory);
  }

  @Override
  public int rows() {
    return rows;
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
    Column[] chosen = columns.stream().map(order::column).toArray(Column[]::new);
    Stretch whole = new Stretch(new Relation(rows, chosen), 0);
    return (query, from, to, memory) -> whole;
  }

  @Override
  public Supplier<NumberedSource.Reader> readers(List<Integer> columns) {
    return order.readers(columns);
  }

  private Marks breaksOf(Query query, int bit, Reservation memory) {
    return Marks.of(
        query, rows, memory, (from, to, marks) -> marks.setFrom(order.breaks(), bit, from, to));
  }
}
