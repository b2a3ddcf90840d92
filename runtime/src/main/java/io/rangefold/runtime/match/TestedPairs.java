package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.range.Runs;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tests each pair of a layer on some axes, and lists those that pass as a layer of their own: one
 * thread's part of that. Where the equalities leave a row or two in each cluster, this costs less
 * than any sort and search. An ordered row has an ordinal for each of its pairs.
 */
final class TestedPairs {
  private final Layer all;
  private final List<Axis> axes;
  private final int[] probes = new int[Batch.MAX_ROWS];
  private final int[] rows = new int[Batch.MAX_ROWS];

  private TestedPairs(Layer all, List<Axis> axes) {
    this.all = all;
    this.axes = axes;
  }

  /** Takes over a layer whose probe rows are in their own order. O(ranges + pairs). */
  static Layer of(Query query, Layer all, List<Axis> axes) {
    int count = all.ranges().count();
    int[] order = all.order().rows();
    int[] passed = all.memory().zeroedInts(Math.toIntExact(all.ranges().width()));
    int[] starts = all.memory().ints(count);
    int[] ends = all.memory().ints(count);
    int step = query.morselRows(count);
    int[] firsts = new int[(count + step - 1) / step + 1];
    int tasks = firsts.length - 1;
    query.parallel(
        tasks,
        task ->
            firsts[task + 1] =
                width(all.ranges(), task * step, Math.min(count, (task + 1) * step)));
    for (int task = 0; task < tasks; task++) {
      firsts[task + 1] += firsts[task];
    }
    query.parallel(
        tasks,
        task -> {
          int from = task * step;
          int to = Math.min(count, from + step);
          Arrays.fill(ends, from, to, 0);
          new TestedPairs(all, axes).list(query, order, from, to, passed, firsts[task], ends);
          accumulate(firsts[task], from, to, starts, ends);
        });
    query.counters().touch(all.ranges().width());
    Ranges ranges = Ranges.of(query, starts, ends, count, firsts[tasks]);
    return new Layer(all.ordered(), Arrangement.of(passed), Arrangement.NONE, ranges, all.memory());
  }

  private static int width(Ranges ranges, int from, int to) {
    int width = 0;
    for (int i = from; i < to; i++) {
      width += Math.max(0, ranges.ends()[i] - ranges.starts()[i]);
    }
    return width;
  }

  /** Turns the counts in {@code ends} into ranges that lie end to end. */
  private static void accumulate(int first, int from, int to, int[] starts, int[] ends) {
    for (int i = from, next = first; i < to; i++) {
      starts[i] = next;
      next += ends[i];
      ends[i] = next;
    }
  }

  /** Lists the rows that pass with some probe rows from {@code first} on, and counts each one's. */
  private void list(
      Query query,
      int @Nullable [] order,
      int from,
      int to,
      int[] passed,
      int first,
      int[] counts) {
    Runs runs = new Runs(query);
    runs.begin(all.ranges().starts(), all.ranges().ends(), from, to);
    int next = first;
    for (int count = runs.next(); count > 0; count = runs.next()) {
      query.checkCancelled();
      System.arraycopy(runs.owners(), 0, probes, 0, count);
      System.arraycopy(runs.ordinals(), 0, rows, 0, count);
      if (order != null) {
        look(order, count);
      }
      int kept = test(count);
      System.arraycopy(rows, 0, passed, next, kept);
      next += kept;
      tally(kept, counts);
    }
  }

  private int test(int pairs) {
    int count = pairs;
    for (Axis axis : axes) {
      int[] keyed = axis.keySide() == all.ordered() ? rows : probes;
      int[] bounded = axis.keySide() == all.ordered() ? probes : rows;
      count = axis.lows() == null ? count : keep(axis.lows(), bounded, axis.keys(), keyed, count);
      count = axis.highs() == null ? count : keep(axis.keys(), keyed, axis.highs(), bounded, count);
    }
    return count;
  }

  /** Keeps the pairs in which one value is not greater than another. */
  private static int keep(
      long[] lesser, int[] ofLesser, long[] greater, int[] ofGreater, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int one = ofLesser[i];
      int other = ofGreater[i];
      ofLesser[kept] = one;
      ofGreater[kept] = other;
      kept += 1 + (int) Masks.less(greater[other], lesser[one]);
    }
    return kept;
  }

  private void look(int[] order, int count) {
    for (int i = 0; i < count; i++) {
      rows[i] = order[rows[i]];
    }
  }

  private void tally(int count, int[] counts) {
    for (int i = 0; i < count; i++) {
      counts[probes[i]]++;
    }
  }
}
