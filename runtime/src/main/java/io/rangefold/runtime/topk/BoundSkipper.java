package io.rangefold.runtime.topk;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Axis;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Side;

/**
 * Lets a walk skip the ordinals that fail a one-sided bound on a second key, as in "the first later
 * trade at a higher price". A table of that key's extremes says in O(1) whether a stretch has an
 * ordinal that passes, so galloping finds the next one in O(log n). Thread-safe.
 */
final class BoundSkipper {
  private final long[] values;
  private final long[] limits;

  /** All ones for a lower bound, which turns it into an upper one. */
  private final long flip;

  private final RangeMinima extremes;

  /** Takes an axis with one bound, for a layer that is ordered on the right side. O(ordinals). */
  BoundSkipper(Query query, Layer layer, Axis bound) {
    query.counters().note("top-k: second bound skipped");
    Axis axis = bound.keyedOn(Side.RIGHT);
    long[] byRow = requireNonNull(axis.lows() != null ? axis.lows() : axis.highs());
    values = layer.arrange(query, Side.RIGHT, Column.ofWords(axis.keys(), null)).words();
    limits = layer.arrange(query, Side.LEFT, Column.ofWords(byRow, null)).words();
    flip = axis.lows() != null ? -1 : 0;
    extremes = new RangeMinima(query, layer.ranges().end(), this::precedes, layer.memory());
  }

  private boolean precedes(int one, int other) {
    return (values[one] ^ flip) < (values[other] ^ flip);
  }

  /** How many of {@code [from, to)} fail a range's bound, counted from its start or its end. */
  int countFailing(int range, int from, int to, boolean fromEnd) {
    long limit = limits[range] ^ flip;
    int failing = 0;
    for (int beyond = to - from + 1; beyond - failing > 1; ) {
      int probe = failing + Math.min(failing + 1, (beyond - failing) / 2);
      int best =
          fromEnd
              ? extremes.least(to - probe, to - failing)
              : extremes.least(from + failing, from + probe);
      if ((values[best] ^ flip) > limit) {
        failing = probe;
      } else {
        beyond = probe;
      }
    }
    return failing;
  }
}
