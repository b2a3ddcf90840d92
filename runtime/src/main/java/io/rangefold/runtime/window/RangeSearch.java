package io.rangefold.runtime.window;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query.RangeTask;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Finds one edge of RANGE frames with an offset. Each search gallops from the previous row's
 * answer, so it costs O(1) on average, however wide the frames are, and O(log n) if the offset
 * differs from row to row. Thread-safe.
 */
final class RangeSearch {
  private static final int FETCH_BATCHES = 4;

  private final SortKey key;
  private final Fetcher keys;
  private final int rows;
  private final int direction;
  private final boolean isEnd;
  private final boolean onDisk;

  RangeSearch(Scope scope, int direction, boolean isEnd) {
    key = scope.orderKeys().get(0);
    keys = scope.rows().fetcher(List.of(key.column()));
    rows = scope.rows().rows();
    this.direction = direction;
    this.isEnd = isEnd;
    onDisk = scope.rows().areOnDisk();
  }

  /** For each row, the first position of its partition that is not before the edge. */
  int[] find(Page page, Cells offsets) {
    Stretch own = keys.fetch(page.query(), page.from(), page.from() + page.count(), page.memory());
    Column column = own.column();
    int[] least = page.partitionStarts();
    int[] greatest = page.partitionEnds();
    int[] edges = page.memory().ints(page.count());
    if (column.nulls() != null) {
      System.arraycopy(isEnd ? page.peerEnds() : page.peerStarts(), 0, edges, 0, page.count());
    }
    int[] order = onDisk && offsets.varies() ? byTarget(page, own, offsets) : null;
    RangeTask search =
        (from, to) -> {
          Seeker seeker = new Seeker(page, own);
          for (int step = from, edge = page.from() + from; step < to; step++) {
            if (step % Batch.MAX_ROWS == 0) {
              page.query().checkCancelled();
            }
            int i = order == null ? step : order[step];
            int row = page.from() + i - own.from();
            if (!column.isNull(row)) {
              seeker.target.aim(column, row, offsets.column(), offsets.index(i));
              edges[i] = seeker.seek(least[i], greatest[i], Math.max(least[i], edge));
            }
            edge = edges[i];
          }
        };
    if (onDisk) {
      search.run(0, page.count());
    } else {
      page.query().parallelRanges(page.count(), search);
    }
    return edges;
  }

  private RangeTarget newTarget(Page page) {
    int sign = key.descending() ? -direction : direction;
    return new RangeTarget(key.type(), sign, page.query().options().timeZone());
  }

  /** The page's rows in the order of their targets, in which their searches sweep the file once. */
  private int[] byTarget(Page page, Stretch own, Cells offsets) {
    RangeTarget target = newTarget(page);
    long[] highs = page.memory().zeroedLongs(page.count());
    long[] lows = page.memory().zeroedLongs(page.count());
    for (int i = 0; i < page.count(); i++) {
      int row = page.from() + i - own.from();
      if (!own.column().isNull(row)) {
        target.aim(own.column(), row, offsets.column(), offsets.index(i));
        highs[i] = target.high();
        lows[i] = target.low() ^ Long.MIN_VALUE;
      }
    }
    Relation targets =
        new Relation(page.count(), Column.ofWords(highs, null), Column.ofWords(lows, null));
    List<SortKey> words =
        List.of(SortKey.ascending(0, DataType.BIGINT), SortKey.ascending(1, DataType.BIGINT));
    return SortOrder.of(page.query(), targets, words, page.memory()).order();
  }

  private final class Seeker {
    private final Page page;
    private final RangeTarget target;
    private final int ascent = key.descending() ? -1 : 1;
    private final int tie = isEnd ? 1 : 0;
    private Reservation memory;
    private Stretch stretch;

    Seeker(Page page, Stretch stretch) {
      this.page = page;
      this.stretch = stretch;
      memory = page.memory().child();
      target = newTarget(page);
    }

    int seek(int from, int to, int near) {
      int low = near;
      int high = near;
      for (long step = 1; high < to && isBefore(high); step *= 2) {
        low = high + 1;
        high = (int) Math.min(to, high + step);
      }
      for (long step = 1; low <= near && low > from && !isBefore(low - 1); step *= 2) {
        high = low - 1;
        low = (int) Math.max(from, low - step);
      }
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (isBefore(middle)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private boolean isBefore(int position) {
      if (!stretch.holds(position)) {
        fetchAround(position);
      }
      Column column = stretch.column();
      int row = position - stretch.from();
      return column.isNull(row) ? key.nullsFirst() : ascent * target.compare(column, row) < tie;
    }

    private void fetchAround(int position) {
      int radius = FETCH_BATCHES * page.query().batchRows();
      memory.close();
      memory = page.memory().child();
      int to = position + Math.min(radius, rows - position);
      stretch = keys.fetch(page.query(), Math.max(0, position - radius), to, memory);
    }
  }
}
