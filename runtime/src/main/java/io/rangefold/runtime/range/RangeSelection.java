package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.RankedRun;
import io.rangefold.runtime.aggregate.Selections;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Order statistics of {@link RangeSets} over a sequence of rows. For n positions and m ranges, each
 * question costs O(m log n) for all the sets together, after O(n log n) to build.
 *
 * <p>Sets that are small in all are visited. Others are looked up in a {@link RankedSequence}: one
 * for each of the {@link Stretches} if the sets reach only a short way, and else one for all.
 */
public final class RangeSelection {
  private final Query query;
  private final Relation values;
  private final List<DataType> types;
  private final Reservation memory;
  private final int[] sequence;
  private final int size;
  private final RangeSets sets;
  private final long[] sizes;

  /**
   * Finds the sizes of the sets, in O(n + m).
   *
   * @param values are ordered by as many columns as there are types, and NULL if the first is
   * @param sequence the row at each of {@code length} positions; its NULLs are removed in place
   */
  public RangeSelection(
      Query query,
      Relation values,
      List<DataType> types,
      int[] sequence,
      int length,
      RangeSets ranges,
      Reservation memory) {
    this.query = query;
    this.values = values;
    this.types = types;
    this.sequence = sequence;
    this.memory = memory;
    boolean[] nulls = values.column(0).nulls();
    if (nulls == null) {
      size = length;
      sets = ranges;
    } else {
      int[] before = memory.ints(length + 1);
      size = removeNulls(nulls, length, before);
      sets = ranges.renumber(query, before, memory);
      memory.free(before);
    }
    sizes = memory.longs(sets.count());
    query.parallelRanges(sets.count(), this::measure);
    query.counters().touch(sets.ranges());
  }

  private int removeNulls(boolean[] nulls, int length, int[] before) {
    int kept = 0;
    for (int position = 0; position < length; position++) {
      int row = sequence[position];
      before[position] = kept;
      sequence[kept] = row;
      kept += nulls[row] ? 0 : 1;
    }
    before[length] = kept;
    return kept;
  }

  private void measure(int from, int to) {
    for (int set = from; set < to; set++) {
      sizes[set] = sets.size(set);
    }
  }

  /** The number of values in each set, not counting NULLs. */
  public long[] sizes() {
    return sizes;
  }

  /** Whether visiting sets with so many elements in all is cheaper than ranking the positions. */
  public static boolean visits(Query query, long elements, long positions) {
    return switch (query.options().tuning().fold()) {
      case SCAN -> true;
      case STRUCTURE -> false;
      case AUTO -> elements <= query.threshold(Threshold.SELECTED_PAIRS_PER_ROW) * positions;
    };
  }

  /** Answers any number of questions from one structure. */
  public void select(List<Selections> wanted) {
    long elements = Arrays.stream(sizes, 0, sets.count()).sum();
    if (elements == 0) {
      return;
    }
    boolean subtracts = sets.shape().subtracts();
    try (Reservation scratch = memory.child()) {
      if (!subtracts && visits(query, elements, size + furtherDescents(wanted))) {
        query.counters().note("quickselect in each range");
        visit(wanted, elements, scratch);
        return;
      }
      boolean identify =
          types.stream()
              .noneMatch(type -> type.kind().isFloating() || type.kind() == TypeKind.INTERVAL);
      RankedSequence.Keys keys =
          new RankedSequence.Keys(
              RankedRun.ranks(query, values, types, scratch),
              values.column(0).nulls(),
              values.rows(),
              identify);
      Stretches stretches = subtracts ? null : Stretches.of(query, sets, size, scratch);
      if (stretches == null) {
        lookUp(wanted, keys, scratch);
      } else {
        lookUp(wanted, keys, stretches, scratch);
      }
    }
  }

  /**
   * The ranges that go down the matrix for the indexes after each set's first. They count only
   * while each set is small enough to be copied.
   */
  private long furtherDescents(List<Selections> wanted) {
    long descents = 0;
    for (Selections each : wanted) {
      for (int set = 0; each.firsts() != null && set < sets.count(); set++) {
        if (!visits(query, sizes[set], size)) {
          return 0;
        }
        long further = Math.max(0, each.countBelow(set, sizes[set]) - each.countBelow(set, 0) - 1);
        descents += further * (sets.first(set + 1) - sets.first(set));
      }
    }
    return descents;
  }

  private void visit(List<Selections> wanted, long elements, Reservation scratch) {
    Supplier<RankedRun> runs = RankedRun.over(query, values, types, scratch);
    share(
        sets.count(),
        elements,
        () -> new RangeVisitor(query, runs.get(), sequence, sets, sizes, wanted, scratch)::visit);
  }

  private void lookUp(List<Selections> wanted, RankedSequence.Keys keys, Reservation scratch) {
    query.counters().note("wavelet matrix");
    RankedSequence ranked =
        new RankedSequence(query, keys, sequence, 0, size, sets.shape(), scratch);
    int[] all = RadixSort.identity(query, sets.count(), scratch);
    share(
        sets.count(),
        sets.ranges(),
        () -> {
          Descent descent = new Descent(query, sets, sizes, wanted, scratch);
          return (from, to) -> descent.select(ranked, all, from, to);
        });
  }

  private void lookUp(
      List<Selections> wanted, RankedSequence.Keys keys, Stretches stretches, Reservation scratch) {
    query.counters().note("wavelet matrix of each stretch");
    share(
        stretches.count(),
        size,
        () -> {
          Descent descent = new Descent(query, sets, sizes, wanted, scratch);
          return (from, to) ->
              IntStream.range(from, to).forEach(i -> lookUp(descent, keys, stretches, i, scratch));
        });
  }

  private void lookUp(
      Descent descent,
      RankedSequence.Keys keys,
      Stretches stretches,
      int stretch,
      Reservation parent) {
    int low = stretches.lows()[stretch];
    int high = stretches.highs()[stretch];
    if (low < high) {
      try (Reservation own = parent.child()) {
        RankedSequence ranked =
            new RankedSequence(query.serial(), keys, sequence, low, high, sets.shape(), own);
        descent.select(
            ranked, stretches.sets(), stretches.firsts()[stretch], stretches.firsts()[stretch + 1]);
      }
    }
  }

  /** Shares items among threads that each make one task, in morsels of the work on all of them. */
  private void share(int items, long work, Supplier<Query.RangeTask> tasks) {
    int step = (int) Math.max(1, Math.min(items, (long) items * query.morselRows(work) / work));
    AtomicInteger claimed = new AtomicInteger();
    query.parallel(
        Math.min(query.threads(), (items + step - 1) / step),
        thread -> {
          Query.RangeTask task = tasks.get();
          for (long from = (long) claimed.getAndIncrement() * step;
              from < items;
              from = (long) claimed.getAndIncrement() * step) {
            query.checkCancelled();
            task.run((int) from, (int) Math.min(items, from + step));
          }
        });
  }
}
