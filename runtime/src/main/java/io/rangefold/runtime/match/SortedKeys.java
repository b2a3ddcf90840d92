package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.sort.Scatter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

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
  private final int probes;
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
    probes = members.rows(axis.keySide().other());
    directory = new KeyDirectory(query, keys, starts, clusterCount, 2L * probes, scratch);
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
    return search(null, false);
  }

  /**
   * The matches as a layer. Many probe rows are first parted by where their search will land, so
   * that the search, and whatever later reads their ranges, works within the cache.
   *
   * @param nearest whether, on a one-sided axis, each row is to match only the key nearest its
   *     bound: of equal keys, the last
   */
  Layer layer(boolean nearest) {
    Scatter scatter = null;
    if (size() > MAX_CACHED_KEYS && probes > size() / MAX_KEYS_PER_PROBE) {
      long[] limits = requireNonNull(axis.lows() != null ? axis.lows() : axis.highs());
      scatter = directory.part(members.clusters(axis.keySide().other()), limits, probes, memory);
    }
    return new Layer(
        axis.keySide(),
        moved ? Arrangement.of(order) : Arrangement.NONE,
        scatter == null ? Arrangement.NONE : Arrangement.of(scatter, memory),
        search(scatter, nearest),
        memory);
  }

  private Ranges search(@Nullable Scatter scatter, boolean nearest) {
    int[] own = members.clusters(axis.keySide().other());
    int[] clusters = own == null || scatter == null ? own : scatter.apply(own, scratch);
    int[] firsts = edges(clusters, axis.lows(), scatter, false);
    int[] ends =
        nearest && axis.lows() != null
            ? endsOfTies(clusters, firsts)
            : edges(clusters, axis.highs(), scatter, true);
    if (nearest) {
      query.parallelRanges(
          probes,
          (from, to) -> {
            for (int i = from; i < to; i++) {
              firsts[i] = Math.max(firsts[i], ends[i] - 1);
            }
          });
    }
    scratch.close();
    if (moved) {
      memory.free(keys);
    }
    return Ranges.of(query, firsts, ends, probes, size());
  }

  /**
   * Where each probe row's range starts, or ends. Without limits, that is where its cluster does.
   */
  private int[] edges(
      int @Nullable [] clusters,
      long @Nullable [] limits,
      @Nullable Scatter scatter,
      boolean upper) {
    int[] edges = memory.ints(probes);
    if (limits == null) {
      query.parallelRanges(
          probes, (from, to) -> clusterEdges(clusters, from, to, upper ? 1 : 0, edges));
      return edges;
    }
    long[] bounds = scatter == null ? limits : scatter.apply(limits, scratch);
    query.parallelRanges(
        probes,
        (from, to) -> {
          KeyDirectory.copyClusters(clusters, from, to, edges);
          directory.new Search().find(bounds, from, to, upper, edges);
        });
    scratch.free(bounds);
    return edges;
  }

  private void clusterEdges(int @Nullable [] clusters, int from, int to, int next, int[] edges) {
    if (clusters == null) {
      Arrays.fill(edges, from, to, starts[next]);
      return;
    }
    for (int i = from; i < to; i++) {
      edges[i] = starts[(clusters[i] + next) & ~(clusters[i] >> 31)];
    }
  }

  /**
   * Where the keys that equal each row's first one end. Past its cluster, a row finds nothing after
   * its start.
   */
  private int[] endsOfTies(int @Nullable [] clusters, int[] firsts) {
    long[] least = scratch.longs(probes);
    query.parallelRanges(
        probes,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            least[i] = firsts[i] < size() ? keys[firsts[i]] : 0;
          }
        });
    return edges(clusters, least, null, true);
  }
}
