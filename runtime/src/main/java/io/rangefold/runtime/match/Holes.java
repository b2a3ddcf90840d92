package io.rangefold.runtime.match;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction.Difference;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Applies a condition such as {@code a.id <> b.id} to the boxes of a {@link Plane}, by cutting out
 * of each row's box the columns of the points that have its id.
 */
final class Holes {
  /** A further box, its union, and the sort between them. */
  private static final int BYTES_PER_HOLE = 64;

  private final Difference difference;
  private final int[] starts;
  private final int[] columns;

  Holes(Query query, Difference difference, PointOrder order, Reservation memory) {
    this.difference = difference;
    int[] labels = memory.ints(order.size());
    RowLists.gather(difference.pointLabels(), order.points(), 0, order.size(), labels);
    Ordering byLabel = Ordering.of(query, labels, order.size(), difference.labels(), memory);
    starts = byLabel.starts();
    columns = byLabel.arrangement().list(query, order.size(), memory);
  }

  /** Whether hardly more pairs than rows have equal ids. One hole for each row is always few. */
  static boolean areFew(
      Query query, Conjunction condition, int points, int rows, Reservation memory) {
    Difference difference = condition.differences().get(0);
    int[] pointsOfLabel = memory.zeroedInts(difference.labels());
    for (int point = 0; point < points; point++) {
      if (condition.clusterOfPoint(point) >= 0) {
        pointsOfLabel[difference.pointLabels()[point]]++;
      }
    }
    long holes = 0;
    for (int row = 0; row < rows; row++) {
      holes += condition.clusterOfRow(row) < 0 ? 0 : pointsOfLabel[difference.rowLabels()[row]];
    }
    memory.free(pointsOfLabel);
    return holes <= (long) query.threshold(Threshold.HOLES_PER_ROW) * rows
        && holes <= Math.max(rows, query.grant().offer(Share.OPTIONAL) / BYTES_PER_HOLE);
  }

  /**
   * Adds the parts of a row's box that lie before its last hole, and returns where the rest starts.
   */
  int cut(int row, int label, int start, int end, int low, int high, Boxes boxes) {
    int own = difference.rowLabels()[row];
    int rest = start;
    for (int i = starts[own]; i < starts[own + 1] && columns[i] < end; i++) {
      boxes.add(label, rest, columns[i], low, high);
      rest = Math.max(rest, columns[i] + 1);
    }
    return rest;
  }
}
