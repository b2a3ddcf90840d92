package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.memory.Reservation;

/**
 * Finds the rows that have no partner under one bound, from the loosest limit in each cluster and
 * with no sort. O(n + m).
 */
final class Reach {

  private Reach() {}

  /** Flags the rows of a side that are in no pair of the members on an axis with one bound. */
  static boolean[] unmatched(Members members, Axis half, Side side, Reservation memory) {
    Axis axis = half.keyedOn(side);
    // The complement reverses the order, and so makes a lower bound an upper one.
    long flip = axis.lows() != null ? -1 : 0;
    long[] limits = requireNonNull(axis.lows() != null ? axis.lows() : axis.highs());
    long[] loosest = memory.longs(members.clusterCount());
    boolean[] occupied = memory.flags(members.clusterCount());
    loosen(members, side.other(), limits, flip, loosest, occupied);
    boolean[] unmatched = memory.flags(members.rows(side));
    members
        .query()
        .parallelRanges(
            members.rows(side),
            (from, to) -> {
              for (int row = from; row < to; row++) {
                int cluster = members.clusterOf(side, row);
                unmatched[row] =
                    cluster == Clusters.NONE
                        || !occupied[cluster]
                        || (axis.keys()[row] ^ flip) > loosest[cluster];
              }
            });
    members.query().counters().touch((long) members.rows(side) + members.rows(side.other()));
    return unmatched;
  }

  private static void loosen(
      Members members, Side side, long[] limits, long flip, long[] loosest, boolean[] occupied) {
    for (int row = 0, rows = members.rows(side); row < rows; row++) {
      int cluster = members.clusterOf(side, row);
      if (cluster != Clusters.NONE
          && (!occupied[cluster] || (limits[row] ^ flip) > loosest[cluster])) {
        occupied[cluster] = true;
        loosest[cluster] = limits[row] ^ flip;
      }
    }
  }
}
