package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Of some consecutive rows, those that a {@link Choice} does not skip, numbered from 0. */
final class Contenders {
  private final Query query;
  private final Reservation memory;
  private final int first;
  private final int span;
  private final boolean last;
  private final List<SortKey> order = new ArrayList<>();
  private final Relation keys;

  /** For each row, and for the end, the contenders before it. Null if no row is skipped. */
  private final int @Nullable [] before;

  /** The row of each contender. Null if that is its number. */
  private final int @Nullable [] rows;

  /** Turns ranks back into rows. */
  interface Ranking {
    /** Writes the rows of {@code ranks[from, from + count)}, and -1 where there is no rank. */
    void rows(long[] ranks, int from, int count, int[] rows);
  }

  Contenders(RangeFoldInput fold, Choice choice, int first, int span) {
    this.first = first;
    this.span = span;
    query = fold.query();
    memory = fold.memory();
    last = choice.pick() == Choice.Pick.LAST;
    before = countPresent(choice.requiredNulls(fold.arguments()));
    int count = before(first + span);
    rows = before == null && first == 0 ? null : list(count);
    Column[] columns = new Column[choice.keys().size()];
    for (SortKey key : choice.keys()) {
      Column column = fold.arguments()[key.column()];
      columns[order.size()] =
          rows == null ? column : Relation.reorder(query, column, rows, count, memory);
      order.add(key.withColumn(order.size()));
    }
    keys = new Relation(count, columns);
  }

  /** The keys of each contender. */
  Relation keys() {
    return keys;
  }

  /** The order of the {@link #keys}. */
  List<SortKey> order() {
    return order;
  }

  /** Whether the last in that order is chosen, rather than the first. */
  boolean choosesLast() {
    return last;
  }

  /** The number of contenders before a row. */
  int before(int row) {
    return before == null ? row - first : before[row - first];
  }

  int row(int contender) {
    return rows == null ? contender : rows[contender];
  }

  /**
   * Writes a rank for each of the consecutive rows, which is greater the more the row is preferred.
   * A row that is skipped has {@link ExtremeTable#NONE}.
   */
  Ranking rank(long[] ranks) {
    query.counters().note("table of ranked rows");
    int count = keys.rows();
    int sign = last ? 1 : -1;
    int[] rowAt = memory.ints(count);
    if (count < span) {
      Arrays.fill(ranks, 0, span, ExtremeTable.NONE);
    }
    try (Reservation scratch = memory.child()) {
      int[] sorted = SortOrder.of(query, keys, order, scratch).order();
      query.parallelRanges(
          count,
          (from, to) -> {
            for (int place = from; place < to; place++) {
              rowAt[place] = row(sorted[place]);
              ranks[rowAt[place] - first] = (long) sign * place;
            }
          });
    }
    return (best, from, size, target) -> {
      for (int i = 0; i < size; i++) {
        long rank = best[from + i];
        target[i] = rank == ExtremeTable.NONE ? -1 : rowAt[sign * (int) rank];
      }
    };
  }

  private int @Nullable [] countPresent(boolean[][] nulls) {
    if (nulls.length == 0) {
      return null;
    }
    int[] counts = memory.ints(span + 1);
    counts[0] = 0;
    for (int i = 0; i < span; i++) {
      boolean skipped = false;
      for (boolean[] flags : nulls) {
        skipped |= flags[first + i];
      }
      counts[i + 1] = counts[i] + (skipped ? 0 : 1);
    }
    query.counters().touch(span);
    if (counts[span] == span) {
      memory.free(counts);
      return null;
    }
    return counts;
  }

  private int[] list(int count) {
    int[] list = memory.ints(count + 1);
    if (before == null) {
      RowLists.ascending(first, count, list);
    } else {
      // A skipped row is overwritten by the next contender.
      for (int i = 0; i < span; i++) {
        list[before[i]] = first + i;
      }
    }
    return list;
  }
}
