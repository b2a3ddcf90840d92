package io.rangefold.runtime.range;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For one point in each column of a grid, the count or sum of the {@link Boxes} that hold it. A
 * sweep from left to right keeps a difference array over the height in a Fenwick tree. O((boxes +
 * points) log height) for each of the {@link Lanes}.
 */
public final class BoxSums implements Folded {
  private final RangeFoldInput fold;
  private final Boxes boxes;
  private final int[] heights;
  private final Lanes lanes;
  private final long[][] sums;

  private BoxSums(RangeFoldInput fold, Boxes boxes, int[] heights, Lanes lanes) {
    this.fold = fold;
    this.boxes = boxes;
    this.heights = heights;
    this.lanes = lanes;
    sums = new long[lanes.count()][];
    Arrays.setAll(sums, this::sweep);
  }

  /**
   * States numbered by column, or null if the aggregate or its arguments cannot be subtracted
   * exactly.
   *
   * @param arguments a row for each box
   * @param heights of the point in each column
   */
  public static @Nullable Folded of(
      Query query,
      AggregateFunction function,
      Column[] arguments,
      Boxes boxes,
      int[] heights,
      Reservation memory) {
    RangeFoldInput fold = new RangeFoldInput(query, function, arguments, boxes.ranges(), memory);
    Lanes lanes = Lanes.of(fold, 0, boxes.count(), true);
    return lanes == null ? null : new BoxSums(fold, boxes, heights, lanes);
  }

  @Override
  public Reader newReader() {
    long[][] batch = lanes.newBuffer();
    BatchBuffer buffer = new BatchBuffer(fold.function().stateTypes().size());
    return (from, count) -> {
      for (int lane = 0; lane < sums.length; lane++) {
        System.arraycopy(sums[lane], from, batch[lane], 0, count);
      }
      return lanes.decode(batch, count, buffer);
    };
  }

  private long[] sweep(int lane) {
    long[] totals = fold.memory().zeroedLongs(boxes.width() + 1);
    try (Reservation scratch = fold.memory().child()) {
      Corners corners = new Corners(totals, scratch);
      long[][] values = lanes.newBuffer();
      for (int from = 0; from < boxes.count(); from += Batch.MAX_ROWS) {
        fold.query().checkCancelled();
        int count = Math.min(Batch.MAX_ROWS, boxes.count() - from);
        lanes.encode(from, count, values);
        corners.add(from, count, values[lane]);
      }
      long[] tree = scratch.zeroedLongs(boxes.height());
      for (int from = 0; from < boxes.width(); from += Batch.MAX_ROWS) {
        fold.query().checkCancelled();
        corners.sweep(from, Math.min(boxes.width(), from + Batch.MAX_ROWS), tree);
      }
    }
    long steps = 2L * boxes.count() + boxes.width();
    fold.query().counters().touch(steps * MinMax.bitsOf(boxes.height()) / 2);
    return totals;
  }

  /**
   * What each column changes in the difference array. A box has two corners inside the grid at
   * most. Those on its bottom edge concern every point, and need no tree.
   */
  private final class Corners {
    /** The changes on the bottom edge, each of which the sweep replaces by its point's sum. */
    private final long[] totals;

    /** Where each column's next corner goes; in the end, where its corners end. */
    private final int[] places;

    private final int[] levels;
    private final long[] changes;
    private long bottom;

    Corners(long[] totals, Reservation memory) {
      this.totals = totals;
      places = memory.zeroedInts(boxes.width() + 2);
      for (int box = 0; box < boxes.count(); box++) {
        places[boxes.start(box) + 1]++;
        places[boxes.end(box) + 1]++;
      }
      for (int x = 0; x <= boxes.width(); x++) {
        places[x + 1] += places[x];
      }
      levels = memory.ints(Math.multiplyExact(2, boxes.count()));
      changes = memory.longs(2 * boxes.count());
    }

    void add(int from, int count, long[] values) {
      for (int i = 0; i < count; i++) {
        int box = from + i;
        boolean stands = boxes.low(box) == 0;
        int level = stands ? boxes.high(box) : boxes.low(box);
        add(boxes.start(box), level, stands, values[i]);
        add(boxes.end(box), level, stands, -values[i]);
      }
    }

    private void add(int x, int level, boolean stands, long value) {
      int place = places[x]++;
      levels[place] = level;
      changes[place] = stands ? -value : value;
      totals[x] += stands ? value : 0;
    }

    void sweep(int from, int to, long[] tree) {
      int height = boxes.height();
      for (int x = from, corner = from == 0 ? 0 : places[from - 1]; x < to; x++) {
        for (; corner < places[x]; corner++) {
          for (int node = levels[corner]; node < height; node += node & -node) {
            tree[node] += changes[corner];
          }
        }
        bottom += totals[x];
        long sum = bottom;
        for (int node = heights[x]; node > 0; node &= node - 1) {
          sum += tree[node];
        }
        totals[x] = sum;
      }
    }
  }
}
