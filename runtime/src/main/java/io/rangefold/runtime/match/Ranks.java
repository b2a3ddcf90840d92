package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.MinMax;
import java.util.Arrays;
import java.util.List;

/**
 * A condition in the form that a {@link RangeTree} splits on: a small integer for each row of the
 * ordered side, and limits on it for each row of the other. Rows that no limit tells apart share a
 * rank, so few distinct keys, or few probe rows, make a low tree.
 *
 * @param below a rank passes {@link Limit#LOWER} if it is greater than this
 * @param above and {@link Limit#UPPER} if it is less than this, which is 0 if none can pass
 * @param bits the lowest so many bits of the ranks and the limits count
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Ranks(int[] ofRow, int[] below, int[] above, int bits, List<Limit> limits) {

  enum Limit {
    LOWER,
    UPPER,
    /** A rank passes if it is not {@link Ranks#below}. */
    UNEQUAL
  }

  /** The ranks for an axis, from a layer that holds exactly its pairs, in its clusters. */
  static Ranks of(Members members, Layer layer, Axis axis, Reservation memory) {
    Query query = members.query();
    Side side = layer.ordered();
    int[] ofRow = memory.ints(members.rows(side));
    // The rows after the last range have the greatest rank that any number of bits can hold.
    Arrays.fill(ofRow, -1);
    int[] below = memory.ints(members.rows(side.other()));
    int[] above = memory.zeroedInts(members.rows(side.other()));
    try (Reservation scratch = memory.child()) {
      int[] byOrdinal = edges(query, layer.ranges(), scratch);
      int greatest = count(byOrdinal, members.arrangedClusters(layer, scratch), layer, ofRow);
      query.parallelRanges(
          layer.ranges().count(), (from, to) -> limit(layer, byOrdinal, from, to, below, above));
      query.counters().touch(layer.ranges().end() + 2L * layer.ranges().count());
      List<Limit> limits =
          axis.isOneSided()
              ? List.of(axis.keyedOn(side).lows() != null ? Limit.LOWER : Limit.UPPER)
              : List.of(Limit.LOWER, Limit.UPPER);
      return new Ranks(ofRow, below, above, MinMax.bitsOf(greatest + 1), limits);
    }
  }

  /**
   * The labels of an exclusion. Their bits are reversed, since rows that lie near each other often
   * have labels that do, and only the low bits tell those apart.
   */
  static Ranks of(Members members, Exclusion exclusion, Side ordered, Reservation memory) {
    int bits = MinMax.bitsOf(exclusion.count());
    Sides<int[]> reversed =
        Sides.of(
            side -> {
              int[] labels = exclusion.labels().get(side);
              int[] ranks = memory.ints(members.rows(side));
              for (int row = 0; row < members.rows(side); row++) {
                ranks[row] = Integer.reverse(labels[row]) >>> -bits;
              }
              return ranks;
            });
    int[] own = reversed.get(ordered.other());
    return new Ranks(reversed.get(ordered), own, own, bits, List.of(Limit.UNEQUAL));
  }

  /** A 1 for each ordinal at which a range starts or ends. */
  private static int[] edges(Query query, Ranges ranges, Reservation memory) {
    int[] edges = memory.zeroedInts(ranges.end() + 1);
    query.parallelRanges(
        ranges.count(),
        (from, to) -> {
          for (int i = from; i < to; i++) {
            int filled = (ranges.starts()[i] - ranges.ends()[i]) >> 31;
            edges[ranges.starts()[i] & filled] = 1;
            edges[ranges.ends()[i] & filled] = 1;
          }
        });
    return edges;
  }

  /** Turns the edges into ranks, from 1 in each cluster, and returns the greatest. */
  private static int count(int[] edges, int[] clusters, Layer layer, int[] ofRow) {
    int[] rows = layer.order().rows();
    int greatest = 0;
    for (int ordinal = 0, rank = 0, end = layer.ranges().end(); ordinal < end; ordinal++) {
      rank = ordinal > 0 && clusters[ordinal] == clusters[ordinal - 1] ? rank + edges[ordinal] : 1;
      edges[ordinal] = rank;
      ofRow[rows == null ? ordinal : rows[ordinal]] = rank;
      greatest = Math.max(greatest, rank);
    }
    return greatest;
  }

  private static void limit(Layer layer, int[] ranks, int from, int to, int[] below, int[] above) {
    int[] rows = layer.probes().rows();
    Ranges ranges = layer.ranges();
    for (int i = from; i < to; i++) {
      if (ranges.starts()[i] < ranges.ends()[i]) {
        int row = rows == null ? i : rows[i];
        below[row] = ranks[ranges.starts()[i]] - 1;
        above[row] = ranks[ranges.ends()[i] - 1] + 1;
      }
    }
  }
}
