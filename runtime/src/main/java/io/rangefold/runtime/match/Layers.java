package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
        ordering.arrangement(),
        Arrangement.NONE,
        Ranges.of(query, starts, ends, rows, ordering.size()),
        own);
  }

  Layer sorted(Members members, Axis axis, boolean nearest) {
    return new SortedKeys(query, members, axis, memory.child()).layer(nearest);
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
    int cluster = members.clusterOf(side.other(), probe);
    int rows = cluster == Clusters.NONE ? 0 : members.rows(side);
    int step = query.morselRows(rows);
    int[] order = own.ints(rows);
    int[] counts = new int[(rows + step - 1) / step];
    query.parallel(
        counts.length,
        task -> {
          int from = task * step;
          int count =
              inCluster(members.clusters(side), cluster, from, Math.min(rows, from + step), order);
          for (Axis axis : axes) {
            count = keep(axis.keys(), axis.spanOf(probe), order, from, count);
          }
          counts[task] = count;
        });
    query.counters().touch(rows);
    int total = 0;
    for (int task = 0; task < counts.length; total += counts[task++]) {
      System.arraycopy(order, task * step, order, total, counts[task]);
    }
    Arrangement found = total == rows ? Arrangement.NONE : Arrangement.of(order);
    return new Layer(
        side,
        found,
        Arrangement.of(new int[] {probe}),
        Ranges.prefixes(new int[] {total}, total),
        own);
  }

  /** Lists the rows of a cluster among {@code [from, to)}, starting at {@code rows[from]}. */
  private static int inCluster(
      int @Nullable [] clusters, int cluster, int from, int to, int[] rows) {
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[from + count] = row;
      count += clusters == null ? 1 : ((clusters[row] ^ cluster) - 1 & ~clusters[row]) >>> 31;
    }
    return count;
  }

  private static int keep(long[] keys, Hull.Span span, int[] rows, int from, int count) {
    int kept = 0;
    for (int i = 0; i < count && span.min() <= span.max(); i++) {
      int row = rows[from + i];
      rows[from + kept] = row;
      kept += span.holds(keys[row]);
    }
    return kept;
  }
}
