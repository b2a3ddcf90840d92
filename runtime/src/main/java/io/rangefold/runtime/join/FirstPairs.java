package io.rangefold.runtime.join;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the pairs of a semi join in rounds, each with the next few pairs of the rows that still
 * lack a match. Where matches are common that settles every row, at less than the cost of a sort. A
 * round has O(n + m) pairs, and there is another only if it halved the open rows.
 */
final class FirstPairs {
  private final Query query;
  private final Layer all;
  private final boolean[] matched;

  /** The pairs that each row has been given so far. */
  private long given;

  private int openRows = Integer.MAX_VALUE;

  /**
   * Takes a layer whose probe rows are in their own order.
   *
   * @param matched the flags of those rows, which the caller sets between the rounds
   */
  FirstPairs(Query query, Layer all, boolean[] matched) {
    this.query = query;
    this.all = all;
    this.matched = matched;
  }

  /** The next round, or null if none is needed or it would not pay. That closes the layer. */
  @Nullable Layer next() {
    Ranges ranges = all.ranges();
    int before = openRows;
    openRows = 0;
    long pairs = 0;
    for (int row = 0; row < ranges.count(); row++) {
      long left = untested(row);
      openRows += Long.signum(left);
      pairs += left;
    }
    long budget =
        (long) query.threshold(Threshold.FIRST_TESTED_PAIRS)
            * Math.max(ranges.count(), ranges.span());
    if (openRows == 0 || (openRows > before / 2 && pairs > budget)) {
      all.memory().close();
      return null;
    }
    query.counters().note("first pairs tested");
    return take(pairs > budget ? budget / openRows : pairs);
  }

  /** Whether every row has a match, or has been given all its pairs. */
  boolean isDone() {
    return openRows == 0;
  }

  private long untested(int row) {
    return matched[row]
        ? 0
        : Math.max(0, all.ranges().ends()[row] - given - all.ranges().starts()[row]);
  }

  private Layer take(long pairsPerRow) {
    Ranges ranges = all.ranges();
    Reservation own = all.memory().child();
    int[] starts = own.ints(ranges.count());
    int[] ends = own.ints(ranges.count());
    for (int row = 0; row < ranges.count(); row++) {
      long left = untested(row);
      starts[row] = (int) (ranges.ends()[row] - left);
      ends[row] = (int) (starts[row] + Math.min(left, pairsPerRow));
    }
    given += pairsPerRow;
    return all.with(Ranges.of(query, starts, ends, ranges.count(), ranges.end()), own);
  }
}
