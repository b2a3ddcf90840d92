package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.RangeSelection;
import io.rangefold.runtime.range.Ranges;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a layer in which the kept rows have the ranges, over a sequence of folded rows.
 *
 * <p>A forward layer is like that already. In a reverse one, a kept row matches the ranges that
 * have started at its ordinal, less those that have ended. The sequence then has the folded rows
 * twice, in the order of their starts and of their ends, and each kept row adds a prefix of the one
 * and subtracts a prefix of the other. If there are few pairs, they are simply listed.
 */
final class LayerRanges {
  final int[] sequence;
  final int length;
  final boolean subtracts;

  /** The kept row of each range. */
  final int[] kept;

  final int[] starts;
  final int[] ends;
  int count;

  private final Ranges ranges;
  private final int @Nullable [] order;
  private final int @Nullable [] probes;

  LayerRanges(Query query, Layer layer, Side folded, Reservation memory) {
    ranges = layer.ranges();
    order = layer.order().rows();
    probes = layer.probes().rows();
    boolean forward = layer.ordered() == folded;
    subtracts =
        !forward
            && (ranges.width() > Integer.MAX_VALUE / 2
                || !RangeSelection.visits(
                    query, ranges.width(), (long) ranges.count() + ranges.span()));
    int capacity = forward ? ranges.count() : (subtracts ? 2 : 1) * ranges.span();
    kept = memory.ints(capacity);
    starts = memory.ints(capacity);
    ends = memory.ints(capacity);
    if (forward) {
      length = ranges.span();
      sequence = memory.ints(length);
      copy();
      return;
    }
    int[] started = countUpTo(ranges.starts(), layer.memory());
    int[] ended = countUpTo(ranges.ends(), layer.memory());
    int filled = started[ranges.span()];
    length = subtracts ? 2 * filled : (int) ranges.width();
    sequence = memory.ints(length);
    if (subtracts) {
      subtract(started, ended, filled);
    } else {
      list(query, started, ended);
    }
  }

  private void copy() {
    int first = ranges.first();
    for (int position = 0; position < length; position++) {
      sequence[position] = row(order, first + position);
    }
    for (int i = 0; i < ranges.count(); i++) {
      add(row(probes, i), ranges.starts()[i] - first, ranges.ends()[i] - first);
    }
  }

  /** For each ordinal from the first, how many ranges with a pair have a bound at or before it. */
  private int[] countUpTo(int[] bounds, Reservation memory) {
    int[] counts = memory.zeroedInts(ranges.span() + 1);
    int first = ranges.first();
    for (int i = 0; i < ranges.count(); i++) {
      if (ranges.starts()[i] < ranges.ends()[i]) {
        counts[bounds[i] - first]++;
      }
    }
    for (int i = 0, span = ranges.span(); i < span; i++) {
      counts[i + 1] += counts[i];
    }
    return counts;
  }

  private void subtract(int[] started, int[] ended, int filled) {
    int first = ranges.first();
    for (int i = 0, span = ranges.span(); i < span; i++) {
      if (started[i] > ended[i]) {
        int row = row(order, first + i);
        add(row, 0, started[i]);
        kept[count] = row;
        starts[count] = filled + ended[i];
        ends[count++] = filled;
      }
    }
    for (int i = 0; i < ranges.count(); i++) {
      if (ranges.starts()[i] < ranges.ends()[i]) {
        sequence[--started[ranges.starts()[i] - first]] = row(probes, i);
        sequence[filled + --ended[ranges.ends()[i] - first]] = row(probes, i);
      }
    }
  }

  private void list(Query query, int[] started, int[] ended) {
    int first = ranges.first();
    int[] next = started;
    for (int i = 0, position = 0, span = ranges.span(); i < span; i++) {
      int pairs = started[i] - ended[i];
      if (pairs > 0) {
        add(row(order, first + i), position, position + pairs);
      }
      next[i] = position;
      position += pairs;
    }
    query.checkCancelled();
    for (int i = 0; i < ranges.count(); i++) {
      int row = row(probes, i);
      for (int ordinal = ranges.starts()[i]; ordinal < ranges.ends()[i]; ordinal++) {
        sequence[next[ordinal - first]++] = row;
      }
    }
  }

  /** Adds a range unless it is empty, with no branch. */
  private void add(int row, int start, int end) {
    kept[count] = row;
    starts[count] = start;
    ends[count] = end;
    count += (start - end) >>> 31;
  }

  private static int row(int @Nullable [] rows, int position) {
    return rows == null ? position : rows[position];
  }
}
