package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.HashNumbering;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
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
    Relation sorted = relation;
    List<SortKey> leading = partitionKeys;
    if (rows >= query.threshold(Threshold.HASHED_PARTITION_ROWS)
        && partitionKeys.stream().anyMatch(key -> SortOrder.comparesBytes(query, relation, key))) {
      query.counters().note("hashed partition keys");
      sorted = withNumbers(query, relation, partitionKeys, memory);
      leading = List.of(SortKey.ascending(relation.columns().length, DataType.BIGINT));
    }
    List<SortKey> keys = Stream.concat(leading.stream(), orderKeys.stream()).toList();
    order = SortOrder.withBreaks(query, sorted, keys, leading.size(), memory);
    partitions = breaksOf(query, SortOrder.LEADING_KEY_BIT, memory);
    peers = orderKeys.isEmpty() ? partitions : breaksOf(query, SortOrder.ANY_KEY_BIT, memory);
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public boolean areOnDisk() {
    return false;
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

  /** Adds the number of each row's partition. Hashing long text is quicker than sorting it. */
  private static Relation withNumbers(
      Query query, Relation relation, List<SortKey> keys, Reservation memory) {
    long[] words = memory.longs(relation.rows());
    try (Reservation scratch = memory.child()) {
      Relation values = relation.select(keys.stream().map(SortKey::column).toList());
      List<DataType> types = keys.stream().map(SortKey::type).toList();
      int[] numbers =
          new HashNumbering(query, types, values, scratch).numbersOf(query, values, scratch);
      RowLists.widen(0, numbers, relation.rows(), words);
    }
    Column[] columns = Arrays.copyOf(relation.columns(), relation.columns().length + 1);
    columns[columns.length - 1] = Column.ofWords(words, null);
    return new Relation(relation.rows(), columns);
  }

  private Marks breaksOf(Query query, int bit, Reservation memory) {
    return Marks.of(
        query, rows, memory, (from, to, marks) -> marks.setFrom(order.breaks(), bit, from, to));
  }
}
