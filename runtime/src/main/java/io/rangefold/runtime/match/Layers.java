package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;

/** Makes the layers for no axis or one. */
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

  Layer sorted(Members members, Axis axis, boolean nearest) {
    return new SortedKeys(query, members, axis, memory.child()).layer(nearest);
  }
}
