package io.rangefold.runtime.match;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction.Difference;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;

/**
 * Applies a condition such as {@code a.id <> b.id} to the boxes of a {@link Plane}, by cutting out
 * of each row's box the columns of the points that have its id.
 *
 * <p>Rows with the same value and the same id lose the same columns, so their boxes are united
 * first. For {@code COUNT(DISTINCT b.u)} with {@code a.u <> b.u}, each point then makes one hole,
 * however many rows share its {@code u}.
 */
final class Holes {
  /** A further box, its union, and the sort between them. */
  private static final int BYTES_PER_HOLE = 64;

  private final Query query;
  private final Difference difference;
  private final Labels values;
  private final int rows;

  /** For each row, one with the same value and id that stands for it. Negative if it has no box. */
  private final int[] owners;

  private boolean shared;

  /** Takes an alternative with one difference, and the values of so many rows. */
  Holes(Query query, Conjunction condition, Labels values, int rows, Reservation memory) {
    this.query = query;
    this.values = values;
    this.rows = rows;
    difference = condition.differences().get(0);
    owners = memory.ints(rows);
    int[] ids = difference.rowLabels();
    int[] firstOfValue = memory.ints(values.count());
    Arrays.fill(firstOfValue, -1);
    for (int row = 0; row < rows; row++) {
      int value = values.of()[row];
      if (value < 0 || condition.clusterOfRow(row) < 0) {
        owners[row] = -1;
        continue;
      } else if (firstOfValue[value] < 0) {
        firstOfValue[value] = row;
      }
      owners[row] = ids[firstOfValue[value]] == ids[row] ? firstOfValue[value] : row;
      shared |= owners[row] != row;
    }
    memory.free(firstOfValue);
  }

  /** Whether there are hardly more holes than rows. One for each row or point is always few. */
  static boolean areFew(
      Query query, Conjunction condition, int points, Labels values, int rows, Reservation memory) {
    try (Reservation scratch = memory.child()) {
      long holes =
          new Holes(query, condition, values, rows, scratch).count(condition, points, scratch);
      long size = Math.max(rows, points);
      return holes <= query.threshold(Threshold.HOLES_PER_ROW) * size
          && holes <= Math.max(size, query.grant().offer(Share.OPTIONAL) / BYTES_PER_HOLE);
    }
  }

  private long count(Conjunction condition, int points, Reservation memory) {
    int[] pointsOfId = memory.zeroedInts(difference.labels());
    for (int point = 0; point < points; point++) {
      if (condition.clusterOfPoint(point) >= 0) {
        pointsOfId[difference.pointLabels()[point]]++;
      }
    }
    long holes = 0;
    for (int row = 0; row < rows; row++) {
      holes += owners[row] == row ? pointsOfId[difference.rowLabels()[row]] : 0;
    }
    return holes;
  }

  /** The labels that the rows' boxes must have when they are {@link #cut}. */
  int[] owners() {
    return owners;
  }

  /** Adds to a target what the holes leave of some boxes, labelled with their values. */
  void cut(Boxes owned, PointOrder order, Boxes target, Reservation memory) {
    int[] ids = memory.ints(order.size());
    RowLists.gather(difference.pointLabels(), order.points(), 0, order.size(), ids);
    Ordering byId = Ordering.of(query, ids, order.size(), difference.labels(), memory);
    int[] starts = byId.starts();
    int[] columns = byId.arrangement().list(query, order.size(), memory);
    Boxes boxes = shared ? owned.union(memory) : owned;
    target.reserve(boxes.count());
    for (int box = 0; box < boxes.count(); box++) {
      int owner = boxes.labels()[box];
      int value = values.of()[owner];
      int id = difference.rowLabels()[owner];
      int rest = boxes.start(box);
      int found = Arrays.binarySearch(columns, starts[id], starts[id + 1], rest);
      int hole = found < 0 ? ~found : found;
      for (; hole < starts[id + 1] && columns[hole] < boxes.end(box); hole++) {
        target.add(value, rest, columns[hole], boxes.low(box), boxes.high(box));
        rest = columns[hole] + 1;
      }
      target.add(value, rest, boxes.end(box), boxes.low(box), boxes.high(box));
    }
  }
}
