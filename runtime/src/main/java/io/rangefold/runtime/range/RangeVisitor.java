package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.RankedRun;
import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;

/**
 * One thread's selections from {@link RangeSets} that only add, in O(size) for each set. The rows
 * of a batch of sets are fetched together, so that their cache misses overlap.
 */
final class RangeVisitor {
  private final Query query;
  private final RankedRun run;
  private final int[] sequence;
  private final RangeSets sets;
  private final long[] sizes;
  private final Selections[] wanted;
  private final Reservation memory;
  private int[] rows = {};

  RangeVisitor(
      Query query,
      RankedRun run,
      int[] sequence,
      RangeSets sets,
      long[] sizes,
      List<Selections> wanted,
      Reservation memory) {
    this.query = query;
    this.run = run;
    this.sequence = sequence;
    this.sets = sets;
    this.sizes = sizes;
    this.wanted = wanted.toArray(Selections[]::new);
    this.memory = memory;
  }

  void visit(int from, int to) {
    for (int first = from, end = from; first < to; first = end) {
      query.checkCancelled();
      int count = 0;
      while (end < to && count < Batch.MAX_ROWS) {
        count = Math.toIntExact(count + sizes[end++]);
      }
      if (rows.length < count) {
        memory.free(rows);
        rows = memory.ints(Math.max(count, 2 * Batch.MAX_ROWS + rows.length));
      }
      listPositions(sets.first(first), sets.first(end));
      RowLists.gather(sequence, rows, 0, count, rows);
      run.prefetch(rows, Math.min(count, 2 * Batch.MAX_ROWS));
      select(first, end);
      query.counters().touch(count);
    }
  }

  private void listPositions(int from, int to) {
    int next = 0;
    for (int range = from; range < to; range++) {
      for (int position = sets.starts()[range], end = sets.ends()[range];
          position < end;
          position++) {
        rows[next++] = position;
      }
    }
  }

  private void select(int from, int to) {
    for (int set = from, start = 0; set < to; start += (int) sizes[set++]) {
      if (sizes[set] > 1) {
        select(set, start, (int) sizes[set]);
      } else if (sizes[set] == 1) {
        for (Selections each : wanted) {
          each.answer(set, rows[start], 1);
        }
      }
    }
  }

  private void select(int set, int start, int size) {
    run.load(rows, start, start + size);
    int selected = -2;
    for (Selections each : wanted) {
      int skipped = each.countBelow(set, 0);
      int count = each.countBelow(set, size) - skipped;
      int index = (int) (each.indexes()[set] + skipped);
      int answer = each.first(set) + skipped;
      if (count > 1) {
        int[] sorted = run.sortedRows(index, count, rows, start, start + size);
        System.arraycopy(sorted, 0, each.rows(), answer, count);
        selected = -2;
      } else if (count == 1) {
        boolean follows = index == selected + 1;
        each.rows()[answer] =
            run.rowOf(follows ? run.next(selected) : run.select(index), rows, start);
        selected = follows ? selected : index;
      }
    }
  }
}
