package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes the layers for no axis or one. */
record Layers(Query query, Reservation memory) {
  /** Up to this many probe rows, a pass over the keys for each costs less than sorting them. */
  private static final int MAX_SCANNING_PROBES = 4;

  private static final int MIN_KEYS_PER_SCANNING_PROBE = 16;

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
        ordering.moved() ? ordering.order() : null,
        null,
        Ranges.of(query, starts, ends, rows, ordering.size()),
        own);
  }

  Layer sorted(Members members, Axis axis, boolean nearest) {
    Reservation own = memory.child();
    SortedKeys keys = new SortedKeys(query, members, axis, own);
    return new Layer(
        axis.keySide(),
        keys.moved() ? keys.order() : null,
        null,
        nearest ? keys.nearest() : keys.ranges(),
        own);
  }

  static boolean scans(Members members, Side keySide) {
    int probes = members.rows(keySide.other());
    return probes <= MAX_SCANNING_PROBES
        && members.rows(keySide) >= MIN_KEYS_PER_SCANNING_PROBE * probes;
  }

  /** A layer for each probe row, of the keys that it matches, unsorted. */
  List<Supplier<Layer>> scanned(Members members, List<Axis> axes) {
    List<Supplier<Layer>> layers = new ArrayList<>();
    for (int row = 0; row < members.rows(axes.get(0).keySide().other()); row++) {
      int probe = row;
      layers.add(() -> scanned(members, axes, probe));
    }
    return layers;
  }

  private Layer scanned(Members members, List<Axis> axes, int probe) {
    Reservation own = memory.child();
    Side side = axes.get(0).keySide();
    int rows = members.rows(side);
    int cluster = members.clusterOf(side.other(), probe);
    int[] clusters = members.clusters(side);
    boolean[] failed = own.flags(rows);
    query.parallelRanges(
        rows,
        (from, to) -> {
          for (int i = from; i < to && (clusters != null || cluster == Clusters.NONE); i++) {
            failed[i] = clusters == null || clusters[i] != cluster || cluster == Clusters.NONE;
          }
          axes.forEach(axis -> test(axis, probe, from, to, failed));
        });
    query.counters().touch(rows);
    int[] order = Members.any(failed, rows) ? own.ints(rows) : null;
    int count = order == null ? rows : 0;
    for (int i = 0; order != null && i < rows; i++) {
      order[count] = i;
      count += failed[i] ? 0 : 1;
    }
    return new Layer(
        side, order, new int[] {probe}, Ranges.prefixes(new int[] {count}, count), own);
  }

  private static void test(Axis axis, int probe, int from, int to, boolean[] failed) {
    long[] keys = axis.keys();
    long low = axis.lows() == null ? Long.MIN_VALUE : axis.lows()[probe];
    long high = axis.highs() == null ? Long.MAX_VALUE : axis.highs()[probe];
    for (int i = from; i < to; i++) {
      failed[i] |= keys[i] < low || keys[i] > high;
    }
  }
}
