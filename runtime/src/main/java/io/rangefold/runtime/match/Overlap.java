package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Covers {@code a.start <= b.end AND b.start <= a.end} with two layers: either b starts within a,
 * or a starts within b and after b's start. That holds only of intervals that are not inverted, so
 * those that are go to a {@link RangeTree}.
 */
final class Overlap {
  /** If more than one row in this many is inverted, the two conditions are not an overlap. */
  private static final int ROWS_PER_INVERTED = 4;

  private Overlap() {}

  /** Returns null unless the axes, which have their keys on one side, look like an overlap. */
  static @Nullable List<Supplier<Layer>> cover(
      Query query, Members members, Axis one, Axis two, Reservation memory) {
    if (!one.isOneSided() || !two.isOneSided() || (one.lows() == null) == (two.lows() == null)) {
      return null;
    }
    Axis ends = one.lows() != null ? one : two;
    Axis starts = one.lows() != null ? two : one;
    Side b = ends.keySide();
    Side a = b.other();
    long[] aStarts = requireNonNull(ends.lows());
    long[] aEnds = requireNonNull(starts.highs());
    // Strict bounds make [x + 1, x] of an a that is one unit long, and the two cases still hold.
    boolean[] invertedA = memory.flags(members.rows(a));
    boolean[] invertedB = memory.flags(members.rows(b));
    long[] afterStarts = memory.longs(members.rows(b));
    int countA =
        flag(
            query,
            invertedA,
            members.rows(a),
            i -> aStarts[i] > aEnds[i] && aStarts[i] - 1 != aEnds[i]);
    int countB =
        flag(
            query,
            invertedB,
            members.rows(b),
            i -> {
              afterStarts[i] = starts.keys()[i] + 1;
              return starts.keys()[i] > ends.keys()[i] || starts.keys()[i] == Long.MAX_VALUE;
            });
    if ((long) ROWS_PER_INVERTED * (countA + countB) > (long) members.rows(a) + members.rows(b)) {
      return null;
    }
    Members properA = members.without(a, invertedA);
    Members proper = properA.without(b, invertedB);
    Layers maker = new Layers(query, memory);
    List<Supplier<Layer>> layers = new ArrayList<>();
    layers.add(() -> maker.sorted(proper, new Axis(b, starts.keys(), aStarts, aEnds), false));
    layers.add(() -> maker.sorted(proper, new Axis(a, aStarts, afterStarts, ends.keys()), false));
    if (countA > 0) {
      Members rest = members.without(a, complement(invertedA, members.rows(a), memory));
      layers.addAll(new RangeTree(query, rest, one.keyedOn(a), two.keyedOn(a), memory).layers());
    }
    if (countB > 0) {
      Members rest = properA.without(b, complement(invertedB, members.rows(b), memory));
      layers.addAll(new RangeTree(query, rest, one, two, memory).layers());
    }
    return layers;
  }

  private static int flag(Query query, boolean[] flags, int rows, IntPredicate test) {
    AtomicInteger flagged = new AtomicInteger();
    query.parallelRanges(
        rows,
        (from, to) -> {
          int count = 0;
          for (int i = from; i < to; i++) {
            if (test.test(i)) {
              flags[i] = true;
              count++;
            }
          }
          flagged.addAndGet(count);
        });
    return flagged.get();
  }

  private static boolean[] complement(boolean[] flags, int rows, Reservation memory) {
    boolean[] others = memory.flags(rows);
    for (int i = 0; i < rows; i++) {
      others[i] = !flags[i];
    }
    return others;
  }
}
