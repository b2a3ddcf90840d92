package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Covers {@code a.start <= b.end AND b.start <= a.end} with two layers: either b starts within a,
 * or a starts within b and after b's start. That holds only of intervals that are not inverted, so
 * those that are must be matched in another way.
 */
final class Overlap {

  private final Query query;
  private final Members members;
  private final Reservation memory;

  private final Side a;
  private final Side b;
  private final long[] aStarts;
  private final long[] aEnds;
  private final long[] bStarts;
  private final long[] bEnds;
  private final long[] afterStarts;
  private final Sides<boolean[]> inverted;
  private final Sides<Integer> counts;

  /** Takes {@code b.start <= a.end} and {@code b.end >= a.start}, with their keys on b. */
  private Overlap(Members members, Axis starts, Axis ends, Reservation memory) {
    this.members = members;
    this.memory = memory;
    query = members.query();
    b = ends.keySide();
    a = b.other();
    aStarts = requireNonNull(ends.lows());
    aEnds = requireNonNull(starts.highs());
    bStarts = starts.keys();
    bEnds = ends.keys();
    afterStarts = memory.longs(members.rows(b));
    inverted = Sides.of(side -> memory.flags(members.rows(side)));
    counts = Sides.of(a, count(a, this::flagA), count(b, this::flagB));
  }

  /** Returns null unless two axes, with one bound each, look like an overlap. */
  static @Nullable Overlap of(Members members, Axis one, Axis two, Reservation memory) {
    Axis other = two.keyedOn(one.keySide());
    if ((one.lows() == null) == (other.lows() == null)) {
      return null;
    }
    Axis starts = one.lows() == null ? one : other;
    Axis ends = one.lows() == null ? other : one;
    Overlap best = new Overlap(members, starts, ends, memory.child());
    Overlap shifted = best.invertedRows() == 0 ? null : best.shifted(starts, memory.child());
    if (shifted != null) {
      boolean better = shifted.invertedRows() < best.invertedRows();
      (better ? best : shifted).memory.close();
      best = better ? shifted : best;
    }
    long rows = (long) members.rows(Side.LEFT) + members.rows(Side.RIGHT);
    if (best.invertedRows() * members.query().threshold(Threshold.ROWS_PER_INVERTED_INTERVAL)
        > rows) {
      best.memory.close();
      return null;
    }
    members.query().counters().note("ranges: an overlap in two layers");
    return best;
  }

  /** The members that are not inverted. */
  Members proper() {
    return members.without(a, inverted.get(a)).without(b, inverted.get(b));
  }

  /** Each pair of {@link #proper} that overlaps passes exactly one of these. */
  List<Axis> axes() {
    return List.of(new Axis(b, bStarts, aStarts, aEnds), new Axis(a, aStarts, afterStarts, bEnds));
  }

  /**
   * The inverted rows of one side with the rows of the other, or null if there are none. The pairs
   * in which both are inverted go with a.
   */
  @Nullable Members inverted(Side side) {
    if (counts.get(side) == 0) {
      return null;
    }
    boolean[] others = memory.flags(members.rows(side));
    for (int i = 0; i < members.rows(side); i++) {
      others[i] = !inverted.get(side)[i];
    }
    return (side == a ? members : members.without(a, inverted.get(a))).without(side, others);
  }

  private long invertedRows() {
    return (long) counts.left() + counts.right();
  }

  /**
   * The same condition with the least length of b taken from both sides of {@code b.end >=
   * a.start}, or null if that overflows. An overlap of at least some length shortens the intervals
   * of one side by twice that length, which inverts many, and this gives half of it back.
   */
  private @Nullable Overlap shifted(Axis starts, Reservation target) {
    try {
      long least = Long.MAX_VALUE;
      for (int i = 0; i < members.rows(b); i++) {
        if (isMember(b, i) && (bEnds[i] < Long.MAX_VALUE && bStarts[i] > Long.MIN_VALUE)) {
          least = Math.min(least, Math.subtractExact(bEnds[i], bStarts[i]));
        }
      }
      Axis ends = new Axis(b, less(b, bEnds, least, target), less(a, aStarts, least, target), null);
      return new Overlap(members, starts, ends, target);
    } catch (ArithmeticException overflow) {
      target.close();
      return null;
    }
  }

  private long[] less(Side side, long[] values, long shift, Reservation target) {
    long[] shifted = target.longs(members.rows(side));
    for (int i = 0; i < members.rows(side); i++) {
      shifted[i] = isMember(side, i) ? Math.subtractExact(values[i], shift) : 0;
    }
    return shifted;
  }

  private boolean isMember(Side side, int row) {
    return members.clusterOf(side, row) != Clusters.NONE;
  }

  private int count(Side side, IntBinaryOperator flagger) {
    AtomicInteger flagged = new AtomicInteger();
    query.parallelRanges(
        members.rows(side), (from, to) -> flagged.addAndGet(flagger.applyAsInt(from, to)));
    return flagged.get();
  }

  /** Strict bounds make [x + 1, x] of an a that is one unit long, and the two cases still hold. */
  private int flagA(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      if (aStarts[i] > aEnds[i] && aStarts[i] - 1 != aEnds[i] && isMember(a, i)) {
        inverted.get(a)[i] = true;
        count++;
      }
    }
    return count;
  }

  private int flagB(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      afterStarts[i] = bStarts[i] + 1;
      if ((bStarts[i] > bEnds[i] || bStarts[i] == Long.MAX_VALUE) && isMember(b, i)) {
        inverted.get(b)[i] = true;
        count++;
      }
    }
    return count;
  }
}
