package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.RowOrder;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * The runs of {@link Contenders} that are already sorted, either all up or all down. That is so
 * within each cluster when they are ordered by the bounded key, or by any that rises or falls with
 * it. The first and last of a range that lies within a run are at its ends.
 */
final class SortedRuns {
  private final Query query;
  private final Contenders contenders;
  private final Reservation memory;

  /** Whether the chosen row is at the end of a range, rather than at its start. */
  private final boolean atEnd;

  /** For each contender, the first of its run. */
  private final int[] runStarts;

  /**
   * For each contender, the peer that is chosen before it, where runs go down: a stable sort would
   * not reverse their ties. Null if each is its own.
   */
  private final int @Nullable [] peers;

  SortedRuns(Query query, Contenders contenders, Reservation memory) {
    this.query = query;
    this.contenders = contenders;
    this.memory = memory;
    int count = contenders.keys().rows();
    byte[] steps = memory.byteArray(count);
    LongAdder rises = new LongAdder();
    LongAdder changes = new LongAdder();
    query.parallelRanges(count, (from, to) -> compare(from, to, steps, rises, changes));
    query.counters().touch(count);
    boolean rising = rises.sum() >= 0;
    atEnd = rising == contenders.choosesLast();
    runStarts = runStarts(steps, count, rising ? -1 : 1);
    peers = rising || changes.sum() == count - 1 ? null : peers(steps, count);
    memory.free(steps);
  }

  /** The chosen row of each range, or -1 if it has none. Null if a range is not within a run. */
  int @Nullable [] choose(Ranges ranges) {
    int[] rows = memory.ints(ranges.count());
    query.counters().touch(ranges.count());
    if (query.anyRange(ranges.count(), (from, to) -> !choose(ranges, from, to, rows))) {
      memory.free(rows);
      return null;
    }
    return rows;
  }

  private boolean choose(Ranges ranges, int from, int to, int[] rows) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    for (int i = from; i < to; i++) {
      boolean empty = ends[i] <= starts[i];
      int start = empty ? 0 : contenders.before(starts[i]);
      int last = empty ? -1 : contenders.before(ends[i]) - 1;
      if (last < start) {
        rows[i] = -1;
      } else if (runStarts[last] > start) {
        return false;
      } else {
        int chosen = atEnd ? last : start;
        rows[i] =
            contenders.row(peers == null ? chosen : Math.max(start, Math.min(last, peers[chosen])));
      }
    }
    return true;
  }

  /** Writes the sign of each contender less the one before, and sums the signs and their sizes. */
  private void compare(int from, int to, byte[] steps, LongAdder rises, LongAdder changes) {
    RowOrder order = new RowOrder(contenders.order());
    Column[] keys = contenders.keys().columns();
    int sum = 0;
    int sizes = 0;
    for (int i = from; i < to; i++) {
      int step = i == 0 ? 0 : Integer.signum(order.compare(keys, i, keys, i - 1));
      steps[i] = (byte) step;
      sum += step;
      sizes += step & 1;
    }
    rises.add(sum);
    changes.add(sizes);
  }

  private int[] runStarts(byte[] steps, int count, int contrary) {
    int[] starts = memory.ints(count);
    for (int i = 0, start = 0; i < count; i++) {
      start = steps[i] == contrary ? i : start;
      starts[i] = start;
    }
    return starts;
  }

  private int[] peers(byte[] steps, int count) {
    int[] chosen = memory.ints(count);
    if (atEnd) {
      for (int i = 0; i < count; i++) {
        chosen[i] = i > 0 && steps[i] == 0 ? chosen[i - 1] : i;
      }
    } else {
      for (int i = count - 1; i >= 0; i--) {
        chosen[i] = i < count - 1 && steps[i + 1] == 0 ? chosen[i + 1] : i;
      }
    }
    return chosen;
  }
}
