package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bounds of a dimension into the least and greatest key that each row admits.
 *
 * @param terms those of the side that has the bounds
 * @param ordered a term as integers that compare with the keys
 */
record Limits(
    Query query,
    Match match,
    Dimension dimension,
    Relation terms,
    IntFunction<long[]> ordered,
    Reservation memory) {
  /** Turns one bound into limits, for one thread. */
  interface Limit {
    /**
     * Writes the least key that each of the rows {@code [from, from + count)} admits, or for an
     * upper bound the greatest, and flags the rows that admit none.
     */
    void compute(int from, int count, long[] limits, boolean[] empty);
  }

  /** New flags for the rows in which a bound is NULL. */
  boolean[] absent() {
    boolean[] absent = memory.flags(terms.rows());
    for (Bound bound : dimension.bounds()) {
      for (int term : bound.terms()) {
        boolean[] nulls = terms.column(term).nulls();
        for (int row = 0; nulls != null && row < terms.rows(); row++) {
          absent[row] |= nulls[row];
        }
      }
    }
    return absent;
  }

  /**
   * The limits of all lower or all upper bounds together, for keys within a span if one is given.
   */
  long @Nullable [] tightest(boolean lower, @Nullable KeyRange span, boolean[] empty) {
    List<Bound> own =
        dimension.bounds().stream()
            .filter(bound -> bound.isLower() == lower && !isImplied(bound))
            .toList();
    if (own.isEmpty()) {
      return null;
    } else if (span == null
        && own.size() == 1
        && own.get(0) instanceof Bound.Plain plain
        && !plain.comparison().isStrict()) {
      return ordered.apply(plain.term());
    }
    long[] tightest = memory.longs(terms.rows());
    query.parallelRanges(
        terms.rows(),
        (start, end) -> {
          long[] limits = new long[Batch.MAX_ROWS];
          if (span != null) {
            Arrays.fill(tightest, start, end, lower ? span.min() : span.max());
          }
          for (int i = 0; i < own.size(); i++) {
            Limit limit = limit(own.get(i), span);
            for (int from = start; from < end; from += Batch.MAX_ROWS) {
              int count = Math.min(Batch.MAX_ROWS, end - from);
              limit.compute(from, count, limits, empty);
              if (span != null || i > 0) {
                tighten(limits, count, lower, tightest, from);
              }
              System.arraycopy(limits, 0, tightest, from, count);
            }
          }
        });
    return tightest;
  }

  /** Whether another bound is the same but for a tighter constant, as a shorter window's is. */
  private boolean isImplied(Bound bound) {
    return bound instanceof Bound.Exact loose
        && dimension.bounds().stream()
            .anyMatch(
                other ->
                    other instanceof Bound.Exact tight
                        && tight.comparison() == loose.comparison()
                        && tight.addends().equals(loose.addends())
                        && tight.constant().compareTo(loose.constant())
                            == (loose.isLower() ? 1 : -1));
  }

  private static void tighten(long[] limits, int count, boolean lower, long[] others, int from) {
    for (int i = 0; i < count; i++) {
      limits[i] =
          lower ? Math.max(others[from + i], limits[i]) : Math.min(others[from + i], limits[i]);
    }
  }

  private Limit limit(Bound bound, @Nullable KeyRange span) {
    if (bound instanceof Bound.Exact exact) {
      DataType key = match.terms().get(dimension.keySide()).types().get(dimension.key());
      return new ExactLimit(
          exact, key, terms, match.terms().get(dimension.keySide().other()).types());
    } else if (bound instanceof Bound.Rounded rounded) {
      return new RoundedLimit(rounded, requireNonNull(span), terms);
    }
    long[] values = ordered.apply(((Bound.Plain) bound).term());
    long step = bound.comparison().isStrict() ? (bound.isLower() ? 1 : -1) : 0;
    long last = bound.isLower() ? Long.MAX_VALUE : Long.MIN_VALUE;
    return (from, count, limits, empty) -> {
      for (int i = 0; i < count; i++) {
        limits[i] = values[from + i] + step;
        if (values[from + i] == last && step != 0) {
          empty[from + i] = true;
        }
      }
    };
  }
}
