package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import org.jspecify.annotations.Nullable;

/** The members on an axis's key side, ordered by cluster and then by key. Ties keep their order. */
final class SortedKeys {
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
      order = ordering.order();
      starts = ordering.starts();
      keys =
          Relation.reorder(query, Column.ofWords(axis.keys(), null), order, ordering.size(), memory)
              .words();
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

  boolean moved() {
    return moved;
  }

  int size() {
    return starts[members.clusterCount()];
  }

  /** The first ordinal of a cluster. */
  int start(int cluster) {
    return starts[cluster];
  }

  /** The ordinals that each row of the other side matches. Called once, as it frees the keys. */
  Ranges ranges() {
    return search(false);
  }

  /**
   * Of the ordinals that each row matches on a one-sided axis, the one whose key is nearest the
   * bound; of equal keys, the last. Called once.
   */
  Ranges nearest() {
    return search(true);
  }

  private Ranges search(boolean nearest) {
    Side side = axis.keySide().other();
    int rows = members.rows(side);
    int[] clusters = members.clusters(side);
    int[] rangeStarts = memory.ints(rows);
    int[] rangeEnds = memory.ints(rows);
    query.parallelRanges(
        rows,
        (start, end) -> {
          KeyDirectory.Search search = directory.new Search();
          int[] firsts = new int[Batch.MAX_ROWS];
          int[] ends = new int[Batch.MAX_ROWS];
          for (int from = start; from < end; from += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, end - from);
            edges(search, clusters, axis.lows(), from, count, false, firsts);
            edges(search, clusters, axis.highs(), from, count, true, ends);
            if (nearest) {
              keepNearest(search, clusters, from, count, firsts, ends);
            }
            System.arraycopy(firsts, 0, rangeStarts, from, count);
            System.arraycopy(ends, 0, rangeEnds, from, count);
          }
        });
    scratch.close();
    if (moved) {
      memory.free(keys);
    }
    return Ranges.of(query, rangeStarts, rangeEnds, rows, size());
  }

  private void edges(
      KeyDirectory.Search search,
      int @Nullable [] clusters,
      long @Nullable [] bounds,
      int from,
      int count,
      boolean upper,
      int[] edges) {
    if (bounds != null) {
      search.find(clusters, bounds, from, count, upper, edges);
      return;
    }
    for (int i = 0; i < count; i++) {
      int cluster = clusters == null ? 0 : clusters[from + i];
      edges[i] = starts[(upper ? cluster + 1 : cluster) & ~(cluster >> 31)];
    }
  }

  private void keepNearest(
      KeyDirectory.Search search,
      int @Nullable [] clusters,
      int from,
      int count,
      int[] firsts,
      int[] ends) {
    if (axis.lows() != null) {
      long[] least = new long[count];
      int[] own = new int[count];
      for (int i = 0; i < count; i++) {
        boolean found = firsts[i] < ends[i];
        least[i] = found ? keys[firsts[i]] : 0;
        own[i] = found ? (clusters == null ? 0 : clusters[from + i]) : Clusters.NONE;
      }
      search.find(own, least, 0, count, true, ends);
    }
    for (int i = 0; i < count; i++) {
      firsts[i] = Math.max(firsts[i], ends[i] - 1);
    }
  }
}
