package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction.Inequality;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some points in an order, cut into runs. If the keys of an inequality only rise or only fall
 * within the runs, each row satisfies it on a prefix or a suffix of a run.
 *
 * @param points the point at each position
 * @param runAt the run of each position
 * @param starts the first position of each run, and then the number of positions
 * @param runOfCluster negative for a cluster that has no point here
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record PointOrder(int[] points, int size, int[] runAt, int runs, int[] starts, int[] runOfCluster) {

  /** Where in a run an inequality holds. */
  enum Holds {
    ON_PREFIX,
    ON_SUFFIX,
    ANYWHERE
  }

  /** A run for each cluster of an alternative, or null if one's points are not consecutive. */
  static @Nullable PointOrder of(int[] points, int size, Conjunction by, Reservation memory) {
    int[] runAt = memory.ints(size);
    int[] starts = memory.ints(Math.min(size, by.clusterCount()) + 1);
    int[] runOfCluster = memory.ints(by.clusterCount());
    Arrays.fill(runOfCluster, -1);
    int runs = 0;
    for (int position = 0, current = -1; position < size; position++) {
      int cluster = by.clusterOfPoint(points[position]);
      if (cluster != current) {
        if (runOfCluster[cluster] >= 0) {
          return null;
        }
        current = cluster;
        runOfCluster[cluster] = runs;
        starts[runs++] = position;
      }
      runAt[position] = runs - 1;
    }
    starts[runs] = size;
    return new PointOrder(points, size, runAt, runs, starts, runOfCluster);
  }

  /** Whether each run lies within one of another order's. */
  boolean refines(PointOrder other) {
    for (int run = 0; run < runs; run++) {
      if (other.runAt[starts[run]] != other.runAt[starts[run + 1] - 1]) {
        return false;
      }
    }
    return true;
  }

  Holds holds(Inequality inequality) {
    long[] keys = inequality.keys();
    boolean rises = false;
    boolean falls = false;
    for (int position = 1; position < size && !(rises && falls); position++) {
      long key = keys[points[position]];
      long before = keys[points[position - 1]];
      boolean sameRun = runAt[position] == runAt[position - 1];
      rises |= sameRun && key > before;
      falls |= sameRun && key < before;
    }
    return rises && falls
        ? Holds.ANYWHERE
        : falls == inequality.upper() ? Holds.ON_SUFFIX : Holds.ON_PREFIX;
  }

  /**
   * Moves the start or the end of each row's range of positions to where an inequality stops
   * holding.
   *
   * @param runOfRow negative for a row whose range does not matter
   */
  void narrow(
      Query query,
      Inequality inequality,
      boolean prefix,
      int[] runOfRow,
      int rows,
      int[] edges,
      Reservation memory) {
    // Falling keys are searched as their complements.
    long flip = prefix == inequality.upper() ? 0 : -1;
    try (Reservation scratch = memory.child()) {
      long[] keys = scratch.longs(size);
      long[] limits = scratch.longs(rows);
      for (int position = 0; position < size; position++) {
        keys[position] = inequality.keys()[points[position]] ^ flip;
      }
      for (int row = 0; row < rows; row++) {
        limits[row] = inequality.limits()[row] ^ flip;
      }
      KeyOrder order = KeyOrder.of(query, keys, runAt, size, runs, scratch);
      int[] found =
          new SearchedKeys(query, order, rows, scratch).edges(runOfRow, limits, prefix, scratch);
      for (int row = 0; row < rows; row++) {
        edges[row] = prefix ? Math.min(edges[row], found[row]) : Math.max(edges[row], found[row]);
      }
    }
  }
}
