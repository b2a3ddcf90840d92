package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import org.jspecify.annotations.Nullable;

/** Makes the layers that need no tree. */
record Layers(Query query, Reservation memory) {

  /** Each row matches its whole cluster. */
  Layer clustered(Members members, Side ordered) {
    Reservation own = memory.child();
    Ordering ordering =
        Ordering.of(
            query, members.clusters(ordered), members.rows(ordered), members.clusterCount(), own);
    int rows = members.rows(ordered.other());
    int[] starts = own.ints(rows);
    int[] ends = own.ints(rows);
    query.parallelRanges(
        rows,
        (from, to) -> ordering.ranges(members.clusters(ordered.other()), from, to, starts, ends));
    return new Layer(
        ordered,
        ordering.arrangement(),
        Arrangement.NONE,
        Ranges.of(query, starts, ends, rows, ordering.size()),
        own);
  }

  /** The same, or null unless the equalities leave hardly more pairs than rows. */
  @Nullable Layer clusteredIfFew(Members members, Side ordered) {
    long rows = (long) members.rows(Side.LEFT) + members.rows(Side.RIGHT);
    if (!Matcher.leavesFewPairs(
        query.costs(), members.clusterCount(), members.rows(Side.LEFT), members.rows(Side.RIGHT))) {
      return null;
    }
    Layer all = clustered(members, ordered);
    if (all.ranges().width() <= query.threshold(Threshold.TESTED_PAIRS_PER_ROW) * rows) {
      query.counters().note("ranges: few pairs, each tested");
      return all;
    }
    all.memory().close();
    return null;
  }

  Layer sorted(Members members, Axis axis) {
    SharedSearches shared = members.shared();
    return new SortedKeys(
            query,
            members,
            axis,
            shared != null && shared.hasRoom(members) ? shared : null,
            memory.child())
        .layer();
  }
}
