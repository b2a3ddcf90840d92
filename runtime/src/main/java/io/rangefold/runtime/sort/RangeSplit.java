package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.BatchStore;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.Router;
import io.rangefold.runtime.spill.SourceSequence;
import io.rangefold.runtime.spill.StoredRows;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Works through rows that do not fit in memory, a range of keys at a time and in the keys' order.
 *
 * <p>A sample gives the keys that divide the ranges. Each of those has a partition to itself, so a
 * hot key ends up alone, and a range that is still too large shrinks when it is split again.
 *
 * @param fitting does the work on a range that fits the quota
 * @param tied does the work on rows that do not fit and all have the same key
 */
public record RangeSplit(
    Query query,
    List<SortKey> keys,
    Quota quota,
    Function<StoredRows, Source> fitting,
    Function<StoredRows, Source> tied) {

  /**
   * The results of all ranges of one or more rows.
   *
   * @param onRead runs as soon as the given rows are no longer needed
   */
  public Source over(StoredRows rows, Runnable onRead) {
    BatchStore ranges = split(query, keys, quota, rows);
    onRead.run();
    List<Supplier<Source>> parts = new ArrayList<>();
    for (int i = 0; i < ranges.partitions(); i++) {
      StoredRows range = ranges.partition(i);
      Function<StoredRows, Source> work =
          quota.fits(range) ? fitting : i % 2 == 1 ? tied : large -> over(large, () -> {});
      if (range.rows() > 0) {
        parts.add(() -> work.apply(range));
      }
    }
    return new SourceSequence(parts, rows.rows(), ranges::close);
  }

  /** Splits rows once, into partitions that are in the keys' order and mostly fit the quota. */
  public static BatchStore split(Query query, List<SortKey> keys, Quota quota, StoredRows rows) {
    try (Reservation scratch = query.memory().child()) {
      Relation dividers = dividers(query, keys, quota.partitionsFor(rows), rows, scratch);
      int count = 2 * dividers.rows() + 1;
      return BatchStore.split(
          query, rows.scan(), rows.types(), count, () -> new ByRange(keys, dividers));
    }
  }

  private static Relation dividers(
      Query query, List<SortKey> keys, int ranges, StoredRows rows, Reservation memory) {

    List<Integer> columns = keys.stream().map(SortKey::column).toList();
    Relation sample =
        rows.sample(ranges * query.threshold(Threshold.SAMPLES_PER_RANGE), columns, memory);
    int[] order = SortOrder.of(query, sample, keys, memory).order();
    int[] chosen = new int[ranges - 1];
    for (int i = 0; i < chosen.length; i++) {
      chosen[i] = order[(int) ((i + 1L) * sample.rows() / ranges)];
    }
    return sample.reorder(query, chosen, chosen.length, memory);
  }

  /** Sends rows below divider {@code i} to partition {@code 2i}, and its equals to the next. */
  private static final class ByRange implements Router {
    private final RowOrder order;
    private final Relation dividers;
    private final long[] bounds;
    private final long[] summaries = new long[Batch.MAX_ROWS];

    ByRange(List<SortKey> keys, Relation dividers) {
      this.order = new RowOrder(keys);
      this.dividers = dividers;
      bounds = new long[dividers.rows()];
      order.summarize(dividers.columns(), bounds.length, bounds);
    }

    @Override
    public void route(Batch batch, int[] partitions) {
      order.summarize(batch.columns(), batch.rows(), summaries);
      countBoundsBelow(batch.rows(), partitions);
      for (int row = 0; row < batch.rows(); row++) {
        int below = partitions[row];
        boolean unsure = below < bounds.length && bounds[below] == summaries[row];
        partitions[row] = unsure ? search(batch, row, below) : 2 * below;
      }
    }

    /**
     * A binary search without branches. All rows take each step together, so that none waits for a
     * load.
     */
    private void countBoundsBelow(int count, int[] bases) {
      Arrays.fill(bases, 0, count, 0);
      for (int size = bounds.length; size > 1; size -= size >>> 1) {
        step(size >>> 1, count, bases);
      }
      step(1, count, bases);
    }

    private void step(int half, int count, int[] bases) {
      for (int row = 0; row < count; row++) {
        bases[row] += half & (int) Masks.less(bounds[bases[row] + half - 1], summaries[row]);
      }
    }

    private int search(Batch batch, int row, int from) {
      int low = from;
      int high = bounds.length;
      while (low < high) {
        int middle = (low + high) >>> 1;
        int sign = order.compare(batch.columns(), row, dividers.columns(), middle);
        if (sign == 0) {
          // Equal rows take the same steps, so they meet here even if dividers repeat.
          return 2 * middle + 1;
        } else if (sign < 0) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return 2 * low;
    }
  }
}
