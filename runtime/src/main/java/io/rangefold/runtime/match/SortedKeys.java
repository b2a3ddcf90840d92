package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.sort.Scatter;

/**
 * The members on an axis's key side, ordered by cluster and then by key. Ties keep their order. It
 * is searched once, which frees the keys.
 */
final class SortedKeys {
  /**
   * The keys, and the structures that will be built over them, outgrow the cache at about this
   * many.
   */
  private static final int MAX_CACHED_KEYS = 1 << 16;

  /** With fewer probe rows, no two would meet in a cache line. */
  private static final int MAX_KEYS_PER_PROBE = 8;

  private final Query query;
  private final Members members;
  private final Axis axis;
  private final Reservation memory;
  private final Reservation scratch;
  private final long[] keys;
  private final int[] order;
  private final int[] starts;
  private final boolean moved;
  private final KeyDirectory directory;

  SortedKeys(Query query, Members members, Axis axis, Reservation memory) {
    this.query = query;
    this.members = members;
    this.axis = axis;
    this.memory = memory;
    scratch = memory.child();
    int rows = members.rows(axis.keySide());
    int[] clusters = members.clusters(axis.keySide());
    int clusterCount = members.clusterCount();
    if (clusters == null) {
      RadixSort sort = RadixSort.sort(query, axis.keys(), rows, memory);
      keys = sort.keys();
      order = sort.order();
      starts = new int[] {0, rows};
      moved = sort.moved();
    } else {
      Ordering ordering = Ordering.of(query, clusters, rows, clusterCount, memory);
      starts = ordering.starts();
      keys = ordering.arrangement().copy(query, axis.keys(), ordering.size(), memory);
      order = ordering.order(query, rows, memory);
      RadixSort.sortRuns(query, keys, order, starts, clusterCount, memory);
      moved = true;
    }
    directory =
        new KeyDirectory(
            query, keys, starts, clusterCount, 2L * members.rows(axis.keySide().other()), scratch);
  }

  int[] order() {
    return order;
  }

  int size() {
    return starts[members.clusterCount()];
  }

  /** The first ordinal of a cluster. */
  int start(int cluster) {
    return starts[cluster];
  }

  /** The ordinals that each row of the other side matches. */
  Ranges ranges() {
    return search(Probes.of(members, axis), false);
  }

  /**
   * The matches as a layer. Many probe rows are first parted by where their search will land, so
   * that the search, and whatever later reads their ranges, works within the cache.
   *
   * @param nearest whether, on a one-sided axis, each row is to match only the key nearest its
   *     bound: of equal keys, the last
   */
  Layer layer(boolean nearest) {
    Probes probes = Probes.of(members, axis);
    Arrangement probeOrder = Arrangement.NONE;
    if (size() > MAX_CACHED_KEYS && probes.rows() > size() / MAX_KEYS_PER_PROBE) {
      Scatter scatter =
          directory.part(
              probes.clusters(),
              requireNonNull(probes.limits(axis.lows() == null)),
              probes.rows(),
              memory);
      probeOrder = Arrangement.of(scatter, memory);
      probes = probes.moved(scatter, scratch);
    }
    return new Layer(
        axis.keySide(),
        moved ? Arrangement.of(order) : Arrangement.NONE,
        probeOrder,
        search(probes, nearest),
        memory);
  }

  private Ranges search(Probes probes, boolean nearest) {
    int[] rangeStarts = memory.ints(probes.rows());
    int[] rangeEnds = memory.ints(probes.rows());
    query.parallelRanges(
        probes.rows(),
        (start, end) -> {
          KeyDirectory.Search search = directory.new Search();
          int[] firsts = new int[Batch.MAX_ROWS];
          int[] ends = new int[Batch.MAX_ROWS];
          for (int from = start; from < end; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, end - from);
            edges(search, probes, from, count, false, firsts);
            edges(search, probes, from, count, true, ends);
            if (nearest) {
              keepNearest(search, probes, from, count, firsts, ends);
            }
            System.arraycopy(firsts, 0, rangeStarts, from, count);
            System.arraycopy(ends, 0, rangeEnds, from, count);
          }
        });
    scratch.close();
    if (moved) {
      memory.free(keys);
    }
    return Ranges.of(query, rangeStarts, rangeEnds, probes.rows(), size());
  }

  private void edges(
      KeyDirectory.Search search, Probes probes, int from, int count, boolean upper, int[] edges) {
    long[] limits = probes.limits(upper);
    if (limits != null) {
      search.find(probes.clusters(), limits, from, count, upper, edges);
    } else {
      clusterEdges(probes, from, count, upper, edges);
    }
  }

  private void clusterEdges(Probes probes, int from, int count, boolean upper, int[] edges) {
    for (int i = 0; i < count; i++) {
      int cluster = probes.cluster(from + i);
      edges[i] = starts[(upper ? cluster + 1 : cluster) & ~(cluster >> 31)];
    }
  }

  private void keepNearest(
      KeyDirectory.Search search, Probes probes, int from, int count, int[] firsts, int[] ends) {
    if (probes.lows() != null) {
      long[] least = new long[count];
      int[] own = new int[count];
      for (int i = 0; i < count; i++) {
        boolean found = firsts[i] < ends[i];
        least[i] = found ? keys[firsts[i]] : 0;
        own[i] = found ? probes.cluster(from + i) : Clusters.NONE;
      }
      search.find(own, least, 0, count, true, ends);
    }
    for (int i = 0; i < count; i++) {
      firsts[i] = Math.max(firsts[i], ends[i] - 1);
    }
  }
}
