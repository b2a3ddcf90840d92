package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.group.HolisticAggregation.Choice;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.stream.Stream;

/** Rows in memory, each with the number of its group. */
final class GroupedRows {
  private final Query query;
  private final Relation relation;
  private final List<DataType> types;
  private final List<Integer> keys;
  private final Reservation memory;
  private final KeyTable table;
  private final int[] groupOfRow;

  /** The run of group {@code g} is {@code rows[starts[g], starts[g + 1])}. */
  @SuppressWarnings("ArrayRecordComponent") // The arrays are too large to copy, and never change.
  record Runs(int[] rows, int[] starts) {}

  GroupedRows(
      Query query,
      Relation relation,
      List<DataType> types,
      List<Integer> keys,
      Reservation memory) {
    this.query = query;
    this.relation = relation;
    this.types = types;
    this.keys = keys;
    this.memory = memory;
    table = newTable(keys, memory);
    groupOfRow = memory.ints(relation.rows());
    Column[] columns = relation.select(keys).columns();
    BatchBuffer buffer = new BatchBuffer(columns.length);
    int[] ids = new int[Batch.MAX_ROWS];
    for (int from = 0; from < relation.rows(); from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, relation.rows() - from);
      table.insert(buffer.slice(columns, from, count).columns(), count, ids);
      System.arraycopy(ids, 0, groupOfRow, from, count);
    }
  }

  Relation relation() {
    return relation;
  }

  int groups() {
    return keys.isEmpty() ? 1 : table.size();
  }

  /** The keys by group. */
  Column[] keys() {
    return table.keys();
  }

  /** Lists each group's chosen rows. Costs a sort if there is an order, and else O(rows). */
  Runs runs(Choice choice) {
    try (Reservation scratch = memory.child()) {
      int count = relation.rows();
      int[] rows =
          choice.order().isEmpty()
              ? RadixSort.identity(query, count, scratch)
              : SortOrder.of(query, relation, choice.order(), scratch).order();
      if (choice.filter() >= 0) {
        count = keepTrue(rows, count, relation.column(choice.filter()).words());
      }
      if (!choice.distinct().isEmpty()) {
        count = keepFirstOfEach(rows, count, choice.distinct(), scratch);
      }
      return byGroup(rows, count);
    }
  }

  private static int keepTrue(int[] rows, int count, long[] filter) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += (int) filter[rows[i]];
    }
    return kept;
  }

  private int keepFirstOfEach(int[] rows, int count, List<Integer> values, Reservation scratch) {
    List<Integer> compared = Stream.concat(keys.stream(), values.stream()).toList();
    KeyTable seen = newTable(compared, scratch);
    Column[] columns = relation.select(compared).columns();
    BatchBuffer buffer = new BatchBuffer(columns.length);
    int[] batch = new int[Batch.MAX_ROWS];
    int[] ids = new int[Batch.MAX_ROWS];
    int kept = 0;
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int size = Math.min(Batch.MAX_ROWS, count - from);
      System.arraycopy(rows, from, batch, 0, size);
      seen.insert(buffer.gather(columns, batch, size).columns(), size, ids);
      // Ids are given out in order, so the next new one is the number of rows kept.
      for (int i = 0; i < size; i++) {
        if (ids[i] == kept) {
          rows[kept++] = batch[i];
        }
      }
    }
    return kept;
  }

  /** A counting sort, filled from the back so that the ends of the runs become their starts. */
  private Runs byGroup(int[] rows, int count) {
    int[] starts = memory.zeroedInts(groups() + 1);
    for (int i = 0; i < count; i++) {
      starts[groupOfRow[rows[i]]]++;
    }
    for (int group = 1; group <= groups(); group++) {
      starts[group] += starts[group - 1];
    }
    int[] sorted = memory.ints(count);
    for (int to = count; to > 0; to -= Batch.MAX_ROWS) {
      query.checkCancelled();
      for (int i = to - 1; i >= Math.max(0, to - Batch.MAX_ROWS); i--) {
        sorted[--starts[groupOfRow[rows[i]]]] = rows[i];
      }
    }
    return new Runs(sorted, starts);
  }

  private KeyTable newTable(List<Integer> columns, Reservation owner) {
    return new KeyTable(columns.stream().map(types::get).toList(), 0, owner, query::checkCancelled);
  }
}
