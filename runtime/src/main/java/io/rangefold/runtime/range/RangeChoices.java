package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Choice;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The folds of a {@link Choice}, which find the number of the chosen row and only then take its
 * values. The row is at one end of its range where the keys are already sorted ({@link
 * SortedRuns}). Otherwise the rows are ranked by one sort, and an {@link ExtremeTable} gives the
 * best rank.
 */
final class RangeChoices implements RangeStructure {
  private final RangeFoldInput fold;
  private final Query query;
  private final Reservation memory;
  private final Contenders contenders;
  private @Nullable SortedRuns runs;
  private @Nullable Ranked ranked;

  private record Ranked(ExtremeTable table, Contenders.Ranking ranking) {}

  /** One thread's way to the chosen rows of a batch of states. A state without one has -1. */
  private interface RowFinder {
    void find(int from, int count, int[] rows);
  }

  /** The forward fold. */
  RangeChoices(RangeFoldInput fold, Choice choice) {
    this.fold = fold;
    query = fold.query();
    memory = fold.memory();
    contenders = new Contenders(fold, choice, fold.ranges().first(), fold.ranges().span());
    if (fold.ranges().span() >= query.threshold(Threshold.SORTED_RUN_ORDINALS)) {
      runs = new SortedRuns(query, contenders, memory);
    }
  }

  @Override
  public Folded over(Ranges ranges) {
    int[] ends = runs == null ? null : runs.choose(ranges);
    if (ends != null) {
      query.counters().note("end of each range");
      return rowsOf(
          fold, () -> (from, count, rows) -> System.arraycopy(ends, from, rows, 0, count));
    }
    Ranked all = ranked();
    return rowsOf(
        fold,
        () -> {
          long[] best = new long[Batch.MAX_ROWS];
          return (from, count, rows) -> {
            all.table.read(ranges, from, count, best);
            all.ranking.rows(best, 0, count, rows);
          };
        });
  }

  static Folded reverse(RangeFoldInput fold, Choice choice) {
    Ranges ranges = fold.ranges();
    Reservation memory = fold.memory();
    long[] ranks = memory.longs(ranges.count());
    Contenders.Ranking ranking = new Contenders(fold, choice, 0, ranges.count()).rank(ranks);
    long[] best = memory.longs(ExtremeTable.room(ranges));
    try (Reservation scratch = memory.child()) {
      new ExtremeTable(fold.query(), ranges, best, scratch).spread(ranges, ranks);
    }
    memory.free(ranks);
    return rowsOf(
        fold, () -> (from, count, rows) -> ranking.rows(best, from - ranges.first(), count, rows));
  }

  private Ranked ranked() {
    if (ranked == null) {
      long[] ranks = memory.longs(ExtremeTable.room(fold.ranges()));
      Contenders.Ranking ranking = contenders.rank(ranks);
      ExtremeTable table = new ExtremeTable(query, fold.ranges(), ranks, memory);
      table.summarize();
      ranked = new Ranked(table, ranking);
    }
    return ranked;
  }

  private static Folded rowsOf(RangeFoldInput fold, Supplier<RowFinder> finders) {
    Column[] arguments = fold.arguments();
    return new Folded() {
      @Override
      public Reader newReader() {
        RowFinder finder = finders.get();
        BatchBuffer buffer = new BatchBuffer(arguments.length);
        int[] rows = new int[Batch.MAX_ROWS];
        return (from, count) -> {
          finder.find(from, count, rows);
          Column[] states = new Column[arguments.length];
          Arrays.setAll(states, i -> buffer.column(i).gatherOrNull(arguments[i], rows, count));
          return states;
        };
      }

      @Override
      public boolean readsArguments() {
        return true;
      }
    };
  }
}
