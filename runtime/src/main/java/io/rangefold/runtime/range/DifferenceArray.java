package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.exec.Query;
import java.util.Arrays;

/**
 * The reverse fold of a count or sum. Each row adds its value at its range's start and subtracts it
 * at the end, so that the running total at an ordinal is the sum of the rows that cover it. O(n +
 * m).
 */
final class DifferenceArray implements Folded {
  /** Threads write to copies of their own, which must then be added up. */
  private static final int MAX_COPIES = 4;

  private static final int MIN_ROWS_PER_COPY = 1 << 13;

  private final Fold fold;
  private final Lanes lanes;
  private final RunningTotals totals;

  DifferenceArray(Fold fold, Lanes lanes) {
    this.fold = fold;
    this.lanes = lanes;
    Query query = fold.query();
    int rows = fold.ranges().count();
    int span = fold.ranges().span();
    int worthwhile = rows / Math.max(MIN_ROWS_PER_COPY, span / 4);
    long[][] copies =
        new long[Math.max(1, Math.min(worthwhile, Math.min(MAX_COPIES, query.threads())))][];
    query.parallel(
        copies.length,
        copy -> {
          copies[copy] = fold.memory().zeroedLongs(Math.multiplyExact(span + 1, lanes.count()));
          mark(
              (int) ((long) rows * copy / copies.length),
              (int) ((long) rows * (copy + 1) / copies.length),
              copies[copy]);
        });
    query.counters().touch(2L * rows);
    totals = new RunningTotals(query, lanes.count(), span, copies[0], () -> sumOf(copies));
    Arrays.stream(copies).skip(1).forEach(fold.memory()::free);
  }

  @Override
  public Reader newReader() {
    long[][] sums = lanes.newBuffer();
    BatchBuffer buffer = new BatchBuffer(fold.function().stateTypes().size());
    return (from, count) -> {
      int next = from - fold.ranges().first() + 1;
      for (int lane = 0; lane < lanes.count(); lane++) {
        read(lane, next, count, sums[lane]);
      }
      return lanes.decode(sums, count, buffer);
    };
  }

  private void read(int lane, int first, int count, long[] sums) {
    for (int i = 0; i < count; i++) {
      sums[i] = totals.before(first + i, lane);
    }
  }

  private void mark(int from, int to, long[] differences) {
    long[][] values = lanes.newBuffer();
    for (int row = from; row < to; row += Batch.MAX_ROWS) {
      fold.query().checkCancelled();
      int count = Math.min(Batch.MAX_ROWS, to - row);
      lanes.encode(row, count, values);
      for (int lane = 0; lane < lanes.count(); lane++) {
        markLane(lane, row, count, values[lane], differences);
      }
    }
  }

  private void markLane(int lane, int from, int count, long[] values, long[] differences) {
    int[] starts = fold.ranges().starts();
    int[] ends = fold.ranges().ends();
    int first = fold.ranges().first();
    int stride = lanes.count();
    for (int i = 0; i < count; i++) {
      int start = starts[from + i];
      int end = ends[from + i];
      if (start < end) {
        differences[(start - first) * stride + lane] += values[i];
        differences[(end - first) * stride + lane] -= values[i];
      }
    }
  }

  private RunningTotals.Values sumOf(long[][] copies) {
    long[][] buffer = lanes.newBuffer();
    int stride = lanes.count();
    return (from, count) -> {
      for (int lane = 0; lane < stride; lane++) {
        long[] target = buffer[lane];
        Arrays.fill(target, 0, count, 0);
        for (long[] copy : copies) {
          add(copy, from * stride + lane, stride, count, target);
        }
      }
      return buffer;
    };
  }

  private static void add(long[] differences, int first, int stride, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[i] += differences[first + i * stride];
    }
  }
}
