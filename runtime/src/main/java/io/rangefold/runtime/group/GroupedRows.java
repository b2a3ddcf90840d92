package io.rangefold.runtime.group;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.group.HolisticAggregation.Choice;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows in memory, which a sort brings together by their keys. Groups are numbered in its order. */
record GroupedRows(
    Query query, Relation relation, List<DataType> types, List<Integer> keys, Reservation memory) {

  /** For the starts of the runs, and the ranks or a copy of one. */
  private static final int RUN_BYTES_PER_ROW = 24;

  /** What each row takes beside its columns. */
  static final WorkingSet WORK = WorkingSet.of(SortOrder.WORK_BYTES_PER_ROW + RUN_BYTES_PER_ROW);

  /**
   * The rows that a {@link Choice} picks, side by side so that a fold reads them in order.
   *
   * @param keys the keys by group
   * @param starts the run of group {@code g} is {@code [starts[g], starts[g + 1])}
   */
  @SuppressWarnings("ArrayRecordComponent") // The array is too large to copy, and never changes.
  record Runs(Relation keys, Relation rows, int[] starts) {}

  /** Some columns of each group's chosen rows. */
  Runs runs(Choice choice, List<Integer> columns) {
    Runs counted =
        keys.size() == 1 && choice.isWholeGroup()
            ? KeyBuckets.runs(
                query,
                relation.column(keys.get(0)),
                types.get(keys.get(0)),
                relation.select(columns),
                memory)
            : null;
    return counted != null ? counted : sorted(choice, columns);
  }

  private Runs sorted(Choice choice, List<Integer> columns) {
    List<SortKey> order = new ArrayList<>();
    keys.forEach(key -> order.add(SortKey.ascending(key, types.get(key))));
    order.addAll(choice.order());
    try (Reservation scratch = memory.child()) {
      SortOrder sorted = SortOrder.withBreaks(query, relation, order, keys.size(), scratch);
      int[] rows = sorted.order();
      int[] starts = memory.ints(keys.isEmpty() ? 2 : relation.rows() + 1);
      starts[0] = 0;
      int groups = keys.isEmpty() ? 1 : listStarts(sorted.breaks(), starts);
      starts[groups] = relation.rows();
      Relation groupKeys = keysOf(rows, starts, groups, scratch);
      if (!choice.distinct().isEmpty() || choice.filter() >= 0) {
        keep(chosen(rows, choice, scratch), rows, starts, groups);
      }
      Relation values = relation.select(columns).reorder(query, rows, starts[groups], memory);
      return new Runs(groupKeys, values, starts);
    }
  }

  /** Writes where each group starts, and returns their number. */
  static int listStarts(byte[] breaks, int[] starts) {
    int groups = 0;
    for (int i = 0; i < breaks.length; i++) {
      starts[groups] = i;
      groups += breaks[i] >> SortOrder.LEADING_KEY_BIT;
    }
    return groups;
  }

  private Relation keysOf(int[] rows, int[] starts, int groups, Reservation scratch) {
    int[] firsts = scratch.ints(groups);
    for (int group = 0; group < groups && !keys.isEmpty(); group++) {
      firsts[group] = rows[starts[group]];
    }
    return relation.select(keys).reorder(query, firsts, groups, memory);
  }

  /** For each place in the order, whether its row passes the filter and is no repetition. */
  private boolean[] chosen(int[] rows, Choice choice, Reservation scratch) {
    boolean[] chosen = scratch.flags(relation.rows());
    if (choice.distinct().isEmpty()) {
      Arrays.fill(chosen, true);
    } else {
      List<Integer> compared = new ArrayList<>(keys);
      compared.addAll(choice.distinct());
      if (choice.filter() >= 0) {
        compared.add(choice.filter());
      }
      flagFirsts(rows, compared, chosen, scratch);
    }
    if (choice.filter() >= 0) {
      long[] filter = relation.column(choice.filter()).words();
      query.parallelRanges(
          relation.rows(),
          (from, to) -> {
            for (int i = from; i < to; i++) {
              chosen[i] &= filter[rows[i]] != 0;
            }
          });
    }
    return chosen;
  }

  private void flagFirsts(
      int[] rows, List<Integer> compared, boolean[] flags, Reservation scratch) {
    List<DataType> comparedTypes = compared.stream().map(types::get).toList();
    KeyTable seen = new KeyTable(comparedTypes, 0, scratch, query::checkCancelled);
    Column[] columns = relation.select(compared).columns();
    BatchBuffer buffer = new BatchBuffer(columns.length);
    int[] batch = new int[Batch.MAX_ROWS];
    int[] ids = new int[Batch.MAX_ROWS];
    for (int from = 0; from < relation.rows(); from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int size = Math.min(Batch.MAX_ROWS, relation.rows() - from);
      System.arraycopy(rows, from, batch, 0, size);
      int next = seen.size();
      seen.insert(buffer.gather(columns, batch, size).columns(), size, ids);
      for (int i = 0; i < size; i++) {
        flags[from + i] = ids[i] == next;
        next += flags[from + i] ? 1 : 0;
      }
    }
  }

  /** Closes up the chosen rows, and moves the starts with them. */
  private static void keep(boolean[] chosen, int[] rows, int[] starts, int groups) {
    int kept = 0;
    for (int group = 0, place = 0; group < groups; group++) {
      for (; place < starts[group + 1]; place++) {
        rows[kept] = rows[place];
        kept += chosen[place] ? 1 : 0;
      }
      starts[group + 1] = kept;
    }
  }
}
