package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of both sides that may still match, each with its cluster.
 *
 * @param left see {@link #clusters}
 * @param shared the sorts and searches of other matches of the same inputs, if they are kept
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Members(
    Query query,
    Reservation memory,
    Sides<Relation> inputs,
    int clusterCount,
    int @Nullable [] left,
    int @Nullable [] right,
    @Nullable SharedSearches shared) {
  static Members of(Query query, Clusters clusters, Sides<Relation> inputs, Reservation memory) {
    int[] left = clusters.of(Side.LEFT, inputs.left(), memory);
    int[] right = clusters.of(Side.RIGHT, inputs.right(), memory);
    return new Members(query, memory, inputs, Math.max(1, clusters.count()), left, right, null);
  }

  /** The same members, whose layers share their work and whose subsets take other memory. */
  Members sharing(SharedSearches searches, Reservation target) {
    return new Members(query, target, inputs, clusterCount, left, right, searches);
  }

  /** The number of a side's rows, members or not. */
  int rows(Side side) {
    return inputs.get(side).rows();
  }

  /** Each row's cluster or {@link Clusters#NONE}; null if all are in cluster 0. */
  int @Nullable [] clusters(Side side) {
    return side == Side.LEFT ? left : right;
  }

  /** These members less the flagged rows of one side. */
  Members without(Side side, boolean @Nullable [] excluded) {
    int count = rows(side);
    if (excluded == null || !any(excluded, count)) {
      return this;
    }
    int[] before = clusters(side);
    int[] after = memory.ints(count);
    query.parallelRanges(
        count,
        (from, to) -> {
          for (int i = from; i < to; i++) {
            after[i] = (before == null ? 0 : before[i]) | (excluded[i] ? Clusters.NONE : 0);
          }
        });
    return side == Side.LEFT
        ? new Members(query, memory, inputs, clusterCount, after, right, shared)
        : new Members(query, memory, inputs, clusterCount, left, after, shared);
  }

  /** Which rows of a side share a cluster with a row of the other. */
  boolean[] partnered(Side side) {
    boolean[] occupied = memory.flags(clusterCount);
    for (int row = 0; row < rows(side.other()); row++) {
      int cluster = clusterOf(side.other(), row);
      if (cluster != Clusters.NONE) {
        occupied[cluster] = true;
      }
    }
    boolean[] partnered = memory.flags(rows(side));
    for (int row = 0; row < rows(side); row++) {
      partnered[row] = clusterOf(side, row) != Clusters.NONE && occupied[clusterOf(side, row)];
    }
    return partnered;
  }

  /** Whether a side has no member. */
  boolean lackPairs() {
    return isEmpty(Side.LEFT) || isEmpty(Side.RIGHT);
  }

  private boolean isEmpty(Side side) {
    int row = 0;
    while (row < rows(side) && clusterOf(side, row) == Clusters.NONE) {
      row++;
    }
    return row == rows(side);
  }

  /** The cluster of each ordinal of a layer of these members. */
  int[] arrangedClusters(Layer layer, Reservation target) {
    int[] clusters = clusters(layer.ordered());
    return clusters == null
        ? target.zeroedInts(layer.ranges().end())
        : layer.arrange(query, layer.ordered(), clusters, target);
  }

  int clusterOf(Side side, int row) {
    int[] clusters = clusters(side);
    return clusters == null ? 0 : clusters[row];
  }

  /** Whether a flag is set: the first is, or two neighbours differ. */
  private static boolean any(boolean[] flags, int count) {
    return count > 0 && (flags[0] || Arrays.mismatch(flags, 0, count - 1, flags, 1, count) >= 0);
  }
}
