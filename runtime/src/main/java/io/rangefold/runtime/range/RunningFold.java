package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds any aggregate over ranges that are open at one end, as those of {@code b.ts <= a.ts} are.
 * Ranges that overlap then share their start, or else their end, so the ordinals fall into runs.
 * One scan of each run gives the state of every range: n states and n merges, where a {@link
 * BlockTable} has 3.5 n states and as many merges again for its ranges.
 *
 * <p>The reverse fold adds each range's row at its free end, and scans the other way.
 */
final class RunningFold {
  private final RangeFoldInput fold;
  private final Query query;
  private final int first;
  private final int size;

  /** Whether the ranges of a run share their start. */
  private final boolean prefixes;

  /** For each position, whether it and the one before it are in the same run. */
  private final boolean[] linked;

  private RunningFold(RangeFoldInput fold, boolean prefixes, boolean[] linked) {
    this.fold = fold;
    this.prefixes = prefixes;
    this.linked = linked;
    query = fold.query();
    first = fold.ranges().first();
    size = fold.ranges().span();
  }

  /** Returns null if the ranges have no such runs, or are too few to repay looking for them. */
  static @Nullable RunningFold of(RangeFoldInput fold) {
    Ranges ranges = fold.ranges();
    if (ranges.span() < fold.query().threshold(Threshold.RUNNING_FOLD_ORDINALS)) {
      return null;
    }
    int[] lengths = fold.memory().ints(ranges.span());
    boolean[] linked = fold.memory().flags(ranges.span());
    boolean prefixes = findRuns(ranges, true, lengths, linked);
    boolean found = prefixes || findRuns(ranges, false, lengths, linked);
    fold.memory().free(lengths);
    if (!found) {
      fold.memory().free(linked);
      return null;
    }
    fold.query().counters().note("running states");
    return new RunningFold(fold, prefixes, linked);
  }

  /**
   * Finds the longest range from each start, or to each end, and says whether they are disjoint.
   */
  private static boolean findRuns(
      Ranges ranges, boolean prefixes, int[] lengths, boolean[] linked) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    int first = ranges.first();
    int size = ranges.span();
    Arrays.fill(lengths, 0, size, 0);
    long total = 0;
    for (int i = 0; i < ranges.count() && total <= size; i++) {
      int length = ends[i] - starts[i];
      int anchor = (prefixes ? starts[i] : ends[i] - 1) - first;
      if (length > 0 && length > lengths[anchor]) {
        total += length - lengths[anchor];
        lengths[anchor] = length;
      }
    }
    return total <= size && link(lengths, size, prefixes, linked);
  }

  private static boolean link(int[] lengths, int size, boolean prefixes, boolean[] linked) {
    Arrays.fill(linked, 0, size, false);
    int free = 0;
    for (int anchor = 0; anchor < size; anchor++) {
      if (lengths[anchor] > 0) {
        int start = prefixes ? anchor : anchor + 1 - lengths[anchor];
        if (start < free) {
          return false;
        }
        free = start + lengths[anchor];
        Arrays.fill(linked, start + 1, free, true);
      }
    }
    return true;
  }

  Folded forward() {
    Accumulator nodes = fold.newSlots(size);
    forRuns((from, to) -> scan(nodes, from, to, prefixes, true));
    return () -> {
      Accumulator results = fold.newSlots(Batch.MAX_ROWS);
      BatchBuffer buffer = new BatchBuffer(fold.function().stateTypes().size());
      int[] rows = new int[Batch.MAX_ROWS];
      int[] positions = new int[Batch.MAX_ROWS];
      return (from, count) -> {
        results.clear(0, count);
        results.combine(rows, nodes, positions, freeEnds(from, count, rows, positions));
        return results.states(0, count, buffer);
      };
    };
  }

  Folded reverse() {
    Accumulator nodes = fold.newSlots(size);
    BatchBuffer slices = new BatchBuffer(fold.arguments().length);
    BatchBuffer values = new BatchBuffer(fold.arguments().length);
    int[] rows = new int[Batch.MAX_ROWS];
    int[] positions = new int[Batch.MAX_ROWS];
    for (int from = 0; from < fold.ranges().count(); from += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, fold.ranges().count() - from);
      int filled = freeEnds(from, count, rows, positions);
      Batch batch = slices.slice(fold.arguments(), from, count);
      nodes.add(positions, values.gather(batch.columns(), rows, filled).columns(), filled);
    }
    forRuns((from, to) -> scan(nodes, from, to, !prefixes, false));
    return Folded.of(fold.function(), nodes, first);
  }

  /** Lists those of some ranges that are not empty, and the end of each that is its own. */
  private int freeEnds(int from, int count, int[] rows, int[] positions) {
    int[] starts = fold.ranges().starts();
    int[] ends = fold.ranges().ends();
    int filled = 0;
    for (int i = 0; i < count; i++) {
      rows[filled] = i;
      positions[filled] = (prefixes ? ends[from + i] - 1 : starts[from + i]) - first;
      filled += starts[from + i] < ends[from + i] ? 1 : 0;
    }
    query.counters().touch(count);
    return filled;
  }

  /** Runs a task on stretches of positions that hold whole runs. */
  private void forRuns(Query.RangeTask task) {
    List<Integer> cuts = new ArrayList<>(List.of(0));
    for (int cut = 0; cut < size; ) {
      cut = Math.min(size, cut + query.threshold(Threshold.TASK_ROWS));
      while (cut < size && linked[cut]) {
        cut++;
      }
      cuts.add(cut);
    }
    query.parallel(cuts.size() - 1, i -> task.run(cuts.get(i), cuts.get(i + 1)));
    query.counters().touch(2L * size);
  }

  /** Merges each position's state into the next of its run, after adding its row if asked to. */
  private void scan(Accumulator nodes, int from, int to, boolean rising, boolean addsRows) {
    BatchBuffer buffer = new BatchBuffer(fold.arguments().length);
    int[] targets = new int[Batch.MAX_ROWS];
    int[] sources = new int[Batch.MAX_ROWS];
    for (int done = 0; done < to - from; done += Batch.MAX_ROWS) {
      query.checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, to - from - done);
      int start = rising ? from + done : to - done - count;
      if (addsRows) {
        RowLists.ascending(start, count, targets);
        nodes.add(targets, buffer.slice(fold.arguments(), first + start, count).columns(), count);
      }
      nodes.combine(targets, nodes, sources, links(start, count, rising, targets, sources));
    }
  }

  private int links(int start, int count, boolean rising, int[] targets, int[] sources) {
    int links = 0;
    for (int i = 0; i < count; i++) {
      int target = rising ? start + i : start + count - 1 - i;
      int later = rising ? target : target + 1;
      targets[links] = target;
      sources[links] = rising ? target - 1 : later;
      links += later < size && linked[later] ? 1 : 0;
    }
    return links;
  }
}
