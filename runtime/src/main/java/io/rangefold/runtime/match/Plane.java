package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction.Inequality;
import io.rangefold.runtime.match.PointOrder.Holds;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One side's rows as points of a grid, placed so that a row of the other side matches one of the
 * {@link Boxes} for each alternative of the condition. All alternatives thus share one space, where
 * the layers of each would have their own.
 *
 * <p>A point's column is its place in order of one key. That settles every inequality whose keys
 * turn out to rise or fall along this order, as both ends of a sliding window do. If others remain,
 * a point's height is its place in order of a second key, which must settle them all, and from only
 * one direction in each alternative.
 */
public final class Plane {
  private final Query query;
  private final List<Alternative> alternatives = new ArrayList<>();

  /** Both orders have a run for each cluster of the alternative with the fewest equalities. */
  private final PointOrder columns;

  private @Nullable PointOrder levels;

  private record Edge(Inequality inequality, boolean prefix) {}

  private record Alternative(
      Conjunction condition, PointOrder order, List<Edge> sides, List<Edge> tops) {}

  private Plane(Query query, PointOrder columns) {
    this.query = query;
    this.columns = columns;
  }

  /**
   * Returns null if two keys do not suffice.
   *
   * @param condition alternatives with one difference at most, which makes {@link Holes}
   * @param included flags points that are in a cluster of every alternative
   */
  static @Nullable Plane of(
      Query query, List<Conjunction> condition, boolean[] included, int count, Reservation memory) {
    Conjunction coarsest =
        Collections.min(condition, Comparator.comparingInt(Conjunction::equalities));
    int[] clusters = memory.ints(count);
    for (int point = 0; point < count; point++) {
      clusters[point] = included[point] ? coarsest.clusterOfPoint(point) : Clusters.NONE;
    }
    Sorter sorter = new Sorter(query, coarsest, clusters, count);
    long[] keys =
        condition.stream()
            .flatMap(each -> each.inequalities().stream())
            .map(Inequality::keys)
            .findFirst()
            .orElseGet(() -> memory.zeroedLongs(count));
    // The key that the first choice leaves unsettled may have two bounds, and must then go first.
    for (int attempt = 0; attempt < 2; attempt++) {
      Reservation own = memory.child();
      Plane plane = new Plane(query, sorter.sort(keys, own));
      if (!condition.stream().allMatch(each -> plane.add(each, own))) {
        own.close();
        return null;
      }
      keys = plane.unsettledKeys();
      if (keys == null || plane.settle(sorter.sort(keys, own))) {
        return plane;
      }
      own.close();
    }
    return null;
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Sorter(Query query, Conjunction by, int[] clusters, int count) {
    PointOrder sort(long[] keys, Reservation memory) {
      try (Reservation scratch = memory.child()) {
        KeyOrder order = KeyOrder.of(query, keys, clusters, count, by.clusterCount(), scratch);
        int[] points = memory.ints(order.size());
        System.arraycopy(
            order.arrangement().list(query, order.size(), scratch), 0, points, 0, order.size());
        return requireNonNull(PointOrder.of(points, order.size(), by, memory));
      }
    }
  }

  private boolean add(Conjunction condition, Reservation memory) {
    PointOrder order = PointOrder.of(columns.points(), columns.size(), condition, memory);
    if (order == null || !order.refines(columns)) {
      return false;
    }
    Alternative added = new Alternative(condition, order, new ArrayList<>(), new ArrayList<>());
    for (Inequality inequality : condition.inequalities()) {
      Holds holds = order.holds(inequality);
      (holds == Holds.ANYWHERE ? added.tops : added.sides)
          .add(new Edge(inequality, holds == Holds.ON_PREFIX));
    }
    query.counters().touch((long) columns.size() * (1 + condition.inequalities().size()));
    return alternatives.add(added);
  }

  private long @Nullable [] unsettledKeys() {
    return alternatives.stream()
        .flatMap(alternative -> alternative.tops.stream())
        .map(edge -> edge.inequality.keys())
        .findFirst()
        .orElse(null);
  }

  private boolean settle(PointOrder order) {
    levels = order;
    for (Alternative alternative : alternatives) {
      List<Holds> ways =
          alternative.tops.stream().map(edge -> order.holds(edge.inequality)).distinct().toList();
      if (ways.size() > 1 || ways.contains(Holds.ANYWHERE)) {
        return false;
      }
      alternative.tops.replaceAll(
          edge -> new Edge(edge.inequality, ways.contains(Holds.ON_PREFIX)));
    }
    return true;
  }

  public int width() {
    return columns.size();
  }

  /** The point in each column. */
  public int[] points() {
    return columns.points();
  }

  /** The height of each column's point, or null if one key sufficed. */
  public int @Nullable [] heights(int count, Reservation memory) {
    if (levels == null) {
      return null;
    }
    int[] heightOfPoint = memory.ints(count);
    int[] heights = memory.ints(width());
    for (int height = 0; height < width(); height++) {
      heightOfPoint[levels.points()[height]] = height;
    }
    for (int column = 0; column < width(); column++) {
      heights[column] = heightOfPoint[points()[column]];
    }
    memory.free(heightOfPoint);
    return heights;
  }

  /** The boxes of so many rows, labelled with their values. A row without a value has none. */
  public Boxes boxes(Labels values, int rows, Reservation memory) {
    Boxes boxes = new Boxes(query, width(), height(), memory);
    for (Alternative alternative : alternatives) {
      try (Reservation scratch = memory.child()) {
        if (alternative.condition.differences().isEmpty()) {
          addBoxes(alternative, values.of(), rows, boxes, scratch);
        } else {
          Holes holes = new Holes(query, alternative.condition, values, rows, scratch);
          Boxes whole = new Boxes(query, width(), height(), scratch);
          try (Reservation own = scratch.child()) {
            addBoxes(alternative, holes.owners(), rows, whole, own);
          }
          holes.cut(whole, alternative.order, boxes, scratch);
        }
      }
    }
    return boxes;
  }

  private void addBoxes(
      Alternative alternative, int[] labels, int rows, Boxes boxes, Reservation memory) {
    PointOrder order = alternative.order;
    int[] runs = memory.ints(rows);
    int[] starts = memory.ints(rows);
    int[] ends = memory.ints(rows);
    int filled = 0;
    for (int row = 0; row < rows; row++) {
      int cluster = alternative.condition.clusterOfRow(row);
      int run = cluster < 0 || labels[row] < 0 ? Clusters.NONE : order.runOfCluster()[cluster];
      runs[row] = run;
      starts[row] = run < 0 ? 0 : order.starts()[run];
      ends[row] = run < 0 ? 0 : order.starts()[run + 1];
      filled += run < 0 ? 0 : 1;
    }
    query.counters().touch(rows);
    for (Edge side : alternative.sides) {
      order.narrow(
          query, side.inequality, side.prefix, runs, rows, side.prefix ? ends : starts, memory);
    }
    boolean stands = alternative.tops.stream().allMatch(Edge::prefix);
    int[] edges = topEdges(alternative, stands, runs, rows, memory);
    boxes.reserve(filled);
    for (int row = 0; row < rows; row++) {
      int low = stands ? 0 : edges[row];
      int high = stands ? edges[row] : boxes.height();
      boxes.add(labels[row], starts[row], ends[row], low, high);
    }
  }

  /** The height at which each row's box ends or begins. Overwrites the rows' runs. */
  private int[] topEdges(
      Alternative alternative, boolean stands, int[] runs, int rows, Reservation memory) {
    int[] edges = memory.ints(rows);
    Arrays.fill(edges, stands ? height() : 0);
    for (int row = 0; row < rows && !alternative.tops.isEmpty(); row++) {
      runs[row] =
          runs[row] < 0 ? runs[row] : columns.runAt()[alternative.order.starts()[runs[row]]];
    }
    for (Edge top : alternative.tops) {
      requireNonNull(levels).narrow(query, top.inequality, stands, runs, rows, edges, memory);
    }
    return edges;
  }

  private int height() {
    return levels == null ? 1 : width();
  }
}
