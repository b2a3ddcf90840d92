package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.KeyFilter;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import org.jspecify.annotations.Nullable;

/** Thins the scan of a join's large side to the span that its small side can reach. */
public final class Hull {
  private Hull() {}

  /** Narrows each integer column of the other side that is the key of a dimension. */
  public static void narrow(Query query, Match match, Side side, Relation rows, Source other) {
    for (Dimension dimension : match.dimensions()) {
      int column =
          dimension.keySide() == side
              ? -1
              : match.terms().get(side.other()).inputOf(dimension.key());
      if (column >= 0
          && match.terms().get(side.other()).types().get(dimension.key()).isIntegerWord()) {
        try (Reservation scratch = query.memory().child()) {
          KeyFilter filter = of(query, match, dimension, rows, scratch);
          if (filter != null) {
            other.narrow(column, filter);
          }
        }
      }
    }
  }

  private static @Nullable KeyFilter of(
      Query query, Match match, Dimension dimension, Relation rows, Reservation memory) {
    Side side = dimension.keySide().other();
    Relation bounds = Terms.attempt(query, match.terms().get(side), rows, memory);
    if (bounds == null) {
      return null;
    }
    Limits limits =
        new Limits(query, match, dimension, bounds, term -> bounds.column(term).words(), memory);
    boolean[] empty = limits.absent();
    long[] lows = limits.tightest(true, null, empty);
    long[] highs = limits.tightest(false, null, empty);
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int row = 0; row < rows.rows(); row++) {
      if (!empty[row]) {
        min = Math.min(min, lows == null ? Long.MIN_VALUE : lows[row]);
        max = Math.max(max, highs == null ? Long.MAX_VALUE : highs[row]);
      }
    }
    return new KeyFilters.Between(min, max);
  }
}
