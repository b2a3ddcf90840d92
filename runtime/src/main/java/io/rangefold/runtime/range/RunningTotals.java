package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.tuning.Threshold;
import java.util.function.Supplier;

/**
 * For each position, the wrapping sums of some lanes over all positions before it. Threads sum
 * stretches apart, and then add to each what precedes it.
 */
final class RunningTotals {

  /** One thread's source of the values to be summed. */
  interface Values {
    /** The lanes of the positions {@code [from, from + count)}. */
    long[][] read(int from, int count);
  }

  private RunningTotals() {}

  /**
   * Sums {@code size} positions.
   *
   * @param totals for each lane, room for {@code size + 1} positions. A position is written after
   *     it has been read.
   */
  static void compute(Query query, int size, long[][] totals, Supplier<Values> newValues) {
    int tasks =
        Math.min(size / (2 * query.threshold(Threshold.TASK_ROWS)) + 1, 4 * query.threads());
    int step = size / tasks + 1;
    long[][] bases = new long[tasks + 1][totals.length];
    query.parallel(
        tasks,
        task -> {
          Values values = newValues.get();
          int end = Math.min(size, (task + 1) * step);
          for (int from = task * step; from < end; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, end - from);
            long[][] batch = values.read(from, count);
            long[] sums = bases[task + 1];
            for (int lane = 0; lane < totals.length; lane++) {
              sums[lane] = sum(batch[lane], count, sums[lane], totals[lane], from);
            }
          }
        });
    for (int lane = 0; lane < totals.length; lane++) {
      for (int task = 0; task < tasks; task++) {
        bases[task + 1][lane] += bases[task][lane];
      }
      totals[lane][size] = bases[tasks][lane];
    }
    query.parallel(
        tasks,
        task -> {
          for (int lane = 0; task > 0 && lane < totals.length; lane++) {
            raise(totals[lane], task * step, Math.min(size, (task + 1) * step), bases[task][lane]);
          }
        });
    query.counters().touch(size);
  }

  private static long sum(long[] values, int count, long initial, long[] totals, int at) {
    long total = initial;
    for (int i = 0; i < count; i++) {
      totals[at + i] = total;
      total += values[i];
    }
    return total;
  }

  private static void raise(long[] totals, int from, int to, long base) {
    for (int i = from; i < to; i++) {
      totals[i] += base;
    }
  }
}
