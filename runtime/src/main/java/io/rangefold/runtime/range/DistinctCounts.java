package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Count;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/**
 * Counts the different labels in each of m ranges of n ordinals, taking the ranges in order of
 * their ends. O(n + m) if their starts are then in order too, and otherwise O((n + m) log n).
 */
public final class DistinctCounts {
  private final Query query;
  private final Boxes ranges;
  private final Labels values;
  private final Boxes.Sorted order;
  private final long[] counts;

  private DistinctCounts(
      Query query, Boxes ranges, Labels values, long[] counts, Reservation memory) {
    this.query = query;
    this.ranges = ranges;
    this.values = values;
    this.counts = counts;
    order = ranges.sort(ranges::end, ranges::start, memory);
  }

  /**
   * The states of a {@link Count}, numbered as the ranges are.
   *
   * @param values the label of each ordinal
   */
  public static Folded of(Query query, Boxes ranges, Labels values, Reservation memory) {
    long[] counts = memory.longs(ranges.count());
    try (Reservation scratch = memory.child()) {
      DistinctCounts counter = new DistinctCounts(query, ranges, values, counts, scratch);
      if (counter.slides()) {
        counter.slide(scratch);
      } else {
        counter.sweep(scratch);
      }
    }
    return () -> {
      ColumnBuffer buffer = new ColumnBuffer();
      return (from, count) ->
          new Column[] {buffer.slice(Column.ofWords(counts, null), from, count)};
    };
  }

  private boolean slides() {
    int steps = 0;
    for (int i = 1; i < ranges.count(); i++) {
      steps |= order.minor(i) - order.minor(i - 1);
    }
    return steps >= 0;
  }

  /** Keeps the number of times that each label, or none, occurs in a window. */
  private void slide(Reservation memory) {
    query.counters().note("distinct: sliding window");
    int[] labels = values.of();
    int[] occurrences = memory.zeroedInts(values.count() + 1);
    int present = 0;
    for (int i = 0, start = 0, end = 0; i < ranges.count(); i++) {
      checkCancelled(i);
      for (int last = order.major(i); end < last; end++) {
        present += (occurrences[labels[end] + 1]++ - 1) >>> 31;
      }
      for (int first = order.minor(i); start < first; start++) {
        present -= (--occurrences[labels[start] + 1] - 1) >>> 31;
      }
      counts[order.boxes()[i]] = (long) present - Integer.signum(occurrences[0]);
    }
    query.counters().touch(2L * ranges.width() + ranges.count());
  }

  /** Passes the ordinals in order, keeping only the latest of each label marked. */
  private void sweep(Reservation memory) {
    query.counters().note("distinct: latest occurrences");
    int[] latest = memory.ints(values.count());
    Arrays.fill(latest, -1);
    MarkCounter marks = new MarkCounter(ranges.width(), memory);
    for (int i = 0, ordinal = 0; i < ranges.count(); i++) {
      checkCancelled(i);
      for (int end = order.major(i); ordinal < end; ordinal++) {
        int value = values.of()[ordinal];
        if (value >= 0) {
          marks.move(latest[value], ordinal);
          latest[value] = ordinal;
        }
      }
      counts[order.boxes()[i]] = marks.from(order.minor(i));
    }
    query.counters().touch(marks.touched());
  }

  private void checkCancelled(int step) {
    if (step % Batch.MAX_ROWS == 0) {
      query.checkCancelled();
    }
  }
}
