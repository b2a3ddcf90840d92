package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import java.util.Arrays;

/** The forward fold of a count or sum: O(n) to build, and one subtraction for each range. */
final class PrefixSums implements RangeStructure {
  private final RangeFoldInput fold;
  private final Lanes lanes;
  private final long[][] totals;

  PrefixSums(RangeFoldInput fold, Lanes lanes) {
    this.fold = fold;
    this.lanes = lanes;
    Ranges ranges = fold.ranges();
    totals = new long[lanes.count()][];
    Arrays.setAll(totals, lane -> fold.memory().longs(ranges.span() + 1));
    RunningTotals.compute(
        fold.query(),
        ranges.span(),
        totals,
        () -> {
          long[][] buffer = lanes.newBuffer();
          return (from, count) -> {
            lanes.encode(ranges.first() + from, count, buffer);
            return buffer;
          };
        });
  }

  /** The states of COUNT(*), which needs no structure. */
  static Folded widths(Ranges ranges) {
    return () -> {
      Column[] counts = {Column.ofWords(new long[Batch.MAX_ROWS], null)};
      return (from, count) -> {
        widths(ranges, from, count, counts[0].words());
        return counts;
      };
    };
  }

  @Override
  public Folded over(Ranges ranges) {
    return () -> newReader(ranges);
  }

  private Folded.Reader newReader(Ranges ranges) {
    long[][] sums = lanes.newBuffer();
    BatchBuffer buffer = new BatchBuffer(fold.function().stateTypes().size());
    return (from, count) -> {
      for (int lane = 0; lane < lanes.count(); lane++) {
        subtract(totals[lane], ranges, from, count, sums[lane]);
      }
      if (lanes.countsByWidth()) {
        widths(ranges, from, count, sums[sums.length - 1]);
      }
      fold.query().counters().touch(2L * count);
      return lanes.decode(sums, count, buffer);
    };
  }

  private void subtract(long[] before, Ranges ranges, int from, int count, long[] sums) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    int first = fold.ranges().first();
    for (int i = 0; i < count; i++) {
      int start = starts[from + i];
      int end = ends[from + i];
      int filled = (start - end) >> 31;
      sums[i] = before[(end - first) & filled] - before[(start - first) & filled];
    }
  }

  private static void widths(Ranges ranges, int from, int count, long[] widths) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    for (int i = 0; i < count; i++) {
      widths[i] = Math.max(0, ends[from + i] - starts[from + i]);
    }
  }
}
