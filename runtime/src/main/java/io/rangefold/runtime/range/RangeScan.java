package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;

/** Folds by visiting each pair: O(sum of the widths), and no structure to build. */
final class RangeScan {
  private static final int MIN_PAIRS_PER_TASK = 1 << 14;

  private RangeScan() {}

  static Folded forward(Fold fold) {
    return () -> {
      Accumulator slots = fold.newSlots(Batch.MAX_ROWS);
      Runs runs = new Runs(fold.query());
      int[] starts = new int[Batch.MAX_ROWS];
      int[] ends = new int[Batch.MAX_ROWS];
      BatchBuffer values = new BatchBuffer(fold.arguments().length);
      BatchBuffer states = new BatchBuffer(fold.function().stateTypes().size());
      return (from, count) -> {
        System.arraycopy(fold.ranges().starts(), from, starts, 0, count);
        System.arraycopy(fold.ranges().ends(), from, ends, 0, count);
        slots.clear(0, count);
        runs.begin(starts, ends, 0, count);
        for (int pairs = runs.next(); pairs > 0; pairs = runs.next()) {
          Column[] arguments = values.take(fold.arguments(), runs.ordinalTake(), pairs).columns();
          if (runs.isOneRun()) {
            slots.addAll(runs.firstOwner(), arguments, pairs);
          } else {
            slots.add(runs.owners(), arguments, pairs);
          }
          visited(fold.query(), pairs);
        }
        return slots.states(0, count, states);
      };
    };
  }

  /** Each thread takes a stretch of the ordinals, and the part of every range that lies in it. */
  static Folded reverse(Fold fold) {
    Ranges ranges = fold.ranges();
    Accumulator slots = fold.newSlots(ranges.span());
    int tasks = (int) Math.min(fold.query().threads(), ranges.width() / MIN_PAIRS_PER_TASK + 1);
    long span = ranges.span();
    fold.query()
        .parallel(
            tasks,
            task ->
                spread(
                    fold, (int) (span * task / tasks), (int) (span * (task + 1) / tasks), slots));
    return Folded.of(fold.function(), slots, ranges.first());
  }

  private static void spread(Fold fold, int firstSlot, int endSlot, Accumulator slots) {
    Ranges ranges = fold.ranges();
    Runs runs = new Runs(fold.query());
    int[] starts = new int[Batch.MAX_ROWS];
    int[] ends = new int[Batch.MAX_ROWS];
    BatchBuffer rows = new BatchBuffer(fold.arguments().length);
    BatchBuffer values = new BatchBuffer(fold.arguments().length);
    for (int from = 0; from < ranges.count(); from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, ranges.count() - from);
      for (int i = 0; i < count; i++) {
        starts[i] = Math.max(firstSlot, ranges.starts()[from + i] - ranges.first());
        ends[i] = Math.min(endSlot, ranges.ends()[from + i] - ranges.first());
      }
      Column[] arguments = rows.slice(fold.arguments(), from, count).columns();
      runs.begin(starts, ends, 0, count);
      for (int pairs = runs.next(); pairs > 0; pairs = runs.next()) {
        slots.add(
            runs.ordinals(), values.take(arguments, runs.ownerTake(), pairs).columns(), pairs);
        visited(fold.query(), pairs);
      }
    }
  }

  private static void visited(Query query, int pairs) {
    query.checkCancelled();
    query.counters().touch(pairs);
  }
}
