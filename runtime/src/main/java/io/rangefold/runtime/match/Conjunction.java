package io.rangefold.runtime.match;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One alternative of a join's condition, as a {@link Plane} reads it. The rows of one side are
 * called points. A point matches a row of the other side if they are in the same cluster and
 * satisfy every inequality and difference.
 *
 * @param equalities how many keys make up the clusters
 * @param pointClusters as {@link Members#clusters} gives them, and so are the rows'
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Conjunction(
    int equalities,
    int clusterCount,
    int @Nullable [] pointClusters,
    int @Nullable [] rowClusters,
    List<Inequality> inequalities,
    List<Difference> differences) {

  /** A point's key is at most a row's limit if {@code upper}, and otherwise at least that. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Inequality(long[] keys, long[] limits, boolean upper) {}

  /** A point's label must not be a row's. All are less than {@code labels}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Difference(int[] pointLabels, int[] rowLabels, int labels) {}

  /** The alternatives of a match, which last as long as its matcher. */
  public static List<Conjunction> of(Match match, Matcher matcher, Side points) {
    List<Difference> differences =
        matcher.exclusions().stream()
            .map(
                each ->
                    new Difference(
                        each.labels().get(points), each.labels().get(points.other()), each.count()))
            .toList();
    return matcher.regions().stream()
        .map(region -> of(match.equalities().size(), region, differences, points))
        .toList();
  }

  private static Conjunction of(
      int equalities, Matcher.Region region, List<Difference> differences, Side points) {
    List<Inequality> inequalities = new ArrayList<>();
    for (Axis axis : region.axes()) {
      boolean keyed = axis.keySide() == points;
      for (boolean upper : new boolean[] {true, false}) {
        long[] bounds = upper ? axis.highs() : axis.lows();
        if (bounds != null) {
          inequalities.add(
              keyed
                  ? new Inequality(axis.keys(), bounds, upper)
                  : new Inequality(bounds, axis.keys(), !upper));
        }
      }
    }
    Members members = region.members();
    return new Conjunction(
        equalities,
        members.clusterCount(),
        members.clusters(points),
        members.clusters(points.other()),
        inequalities,
        differences);
  }

  /** Each range is a point, and matches those of so many ordinals that lie in it. */
  public static Conjunction of(Query query, Ranges ranges, int ordinals, Reservation memory) {
    long[] starts = words(ranges.starts(), ranges.count(), 0, memory);
    long[] lasts = words(ranges.ends(), ranges.count(), -1, memory);
    long[] positions = BoxCover.words(ordinals, ordinal -> ordinal, memory);
    query.counters().touch((long) ranges.count() + ordinals);
    return new Conjunction(
        0,
        1,
        null,
        null,
        List.of(new Inequality(lasts, positions, false), new Inequality(starts, positions, true)),
        List.of());
  }

  /** Alternatives that mean the same, in which the first difference is a less or a greater. */
  List<Conjunction> split(int points, int rows, Reservation memory) {
    if (differences.isEmpty()) {
      return List.of(this);
    }
    Difference first = differences.get(0);
    long[] keys = words(first.pointLabels, points, 0, memory);
    return List.of(
        split(new Inequality(keys, words(first.rowLabels, rows, -1, memory), true)),
        split(new Inequality(keys, words(first.rowLabels, rows, 1, memory), false)));
  }

  private Conjunction split(Inequality half) {
    return new Conjunction(
        equalities,
        clusterCount,
        pointClusters,
        rowClusters,
        Stream.concat(inequalities.stream(), Stream.of(half)).toList(),
        differences.subList(1, differences.size()));
  }

  private static long[] words(int[] values, int count, int added, Reservation memory) {
    long[] words = memory.longs(count);
    RowLists.widen(added, values, count, words);
    return words;
  }

  int clusterOfPoint(int point) {
    return pointClusters == null ? 0 : pointClusters[point];
  }

  int clusterOfRow(int row) {
    return rowClusters == null ? 0 : rowClusters[row];
  }

  /** Whether two points are sure to match the same rows. */
  boolean treatsAlike(int point, int other) {
    boolean alike = clusterOfPoint(point) == clusterOfPoint(other);
    if (!alike || clusterOfPoint(point) < 0) {
      return alike;
    }
    for (int i = 0; i < inequalities.size(); i++) {
      long[] keys = inequalities.get(i).keys;
      alike &= keys[point] == keys[other];
    }
    for (int i = 0; i < differences.size(); i++) {
      int[] labels = differences.get(i).pointLabels;
      alike &= labels[point] == labels[other];
    }
    return alike;
  }
}
