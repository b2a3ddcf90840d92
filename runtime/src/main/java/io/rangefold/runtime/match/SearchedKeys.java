package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keys in order with their directory, in which a number of probe rows find the ends of ranges. */
final class SearchedKeys {
  private final Query query;
  private final KeyOrder order;
  private final int probes;
  private final KeyDirectory directory;

  SearchedKeys(Query query, KeyOrder order, int probes, Reservation memory) {
    this.query = query;
    this.order = order;
    this.probes = probes;
    directory = new KeyDirectory(query, order, 2L * probes, memory);
  }

  KeyOrder order() {
    return order;
  }

  /**
   * Where each probe row's range starts, or ends. Without limits, that is where its cluster does.
   */
  int[] edges(
      int @Nullable [] clusters, long @Nullable [] limits, boolean upper, Reservation memory) {
    int[] edges = memory.ints(probes);
    query.parallelRanges(
        probes,
        limits == null
            ? (from, to) -> clusterEdges(clusters, from, to, upper ? 1 : 0, edges)
            : (from, to) -> directory.new Search().find(clusters, limits, from, to, upper, edges));
    return edges;
  }

  private void clusterEdges(int @Nullable [] clusters, int from, int to, int next, int[] edges) {
    if (clusters == null) {
      Arrays.fill(edges, from, to, order.start(next));
      return;
    }
    for (int i = from; i < to; i++) {
      edges[i] = order.start((clusters[i] + next) & ~(clusters[i] >> 31));
    }
  }
}
