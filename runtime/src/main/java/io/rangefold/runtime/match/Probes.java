package io.rangefold.runtime.match;

import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.Scatter;
import org.jspecify.annotations.Nullable;

/**
 * The clusters and limits of the rows that are about to search, in the order in which they will.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Probes(
    int rows, int @Nullable [] clusters, long @Nullable [] lows, long @Nullable [] highs) {
  static Probes of(Members members, Axis axis) {
    Side side = axis.keySide().other();
    return new Probes(members.rows(side), members.clusters(side), axis.lows(), axis.highs());
  }

  Probes moved(Scatter scatter, Reservation memory) {
    return new Probes(
        rows,
        clusters == null ? null : scatter.apply(clusters, memory),
        lows == null ? null : scatter.apply(lows, memory),
        highs == null ? null : scatter.apply(highs, memory));
  }

  long @Nullable [] limits(boolean upper) {
    return upper ? highs : lows;
  }

  int cluster(int row) {
    return clusters == null ? 0 : clusters[row];
  }
}
