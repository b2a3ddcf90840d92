package io.rangefold.runtime.distinct;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.distinct.Targets.Target;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.BoxCover;
import io.rangefold.runtime.match.Conjunction;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Plane;
import io.rangefold.runtime.match.Planes;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.BoxSums;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.range.Ranges;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds the union of each value's boxes over the groups that are one <i>cell</i> of a grid: a
 * single point or, if the grid is flat, consecutive points. The boxes are widened to whole cells
 * before they are united.
 */
final class UnionFold {
  private final Query query;
  private final Targets targets;
  private final int slots;
  private final Reservation memory;

  /** The number of cells of each slot's group, in all grids. */
  private final int[] cells;

  private boolean servedAll = true;

  /** The slot of each column's point, and its height unless the grid is flat. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Grid(int width, int[] slots, int @Nullable [] heights) {
    boolean startsCell(int column) {
      return column == 0 || heights != null || slots[column] != slots[column - 1];
    }
  }

  UnionFold(Query query, Targets targets, int slots, Reservation memory) {
    this.query = query;
    this.targets = targets;
    this.slots = slots;
    this.memory = memory;
    cells = memory.zeroedInts(slots);
  }

  /** Folds ranges of values over ordinals that have the given slots. */
  void fold(Boxes ranges, int[] slotOfOrdinal) {
    Grid grid = new Grid(ranges.width(), slotOfOrdinal, null);
    countCells(grid);
    fold(grid, ranges, memory);
  }

  /** Folds rows that have the given values over points that have the given slots. */
  void fold(List<Conjunction> condition, int[] slotOfPoint, int points, int[] values, int rows) {
    try (Reservation scratch = memory.child()) {
      Planes planes =
          Planes.of(query, condition, new Labels(slotOfPoint, slots), points, rows, scratch);
      for (int point = 0; point < points; point++) {
        if (planes.unplaced()[point]) {
          cells[slotOfPoint[point]] = 2;
          servedAll = false;
        }
      }
      List<Grid> grids = new ArrayList<>();
      for (Plane plane : planes.all()) {
        int[] slotAt = scratch.ints(plane.width());
        RowLists.gather(slotOfPoint, plane.points(), 0, plane.width(), slotAt);
        grids.add(new Grid(plane.width(), slotAt, plane.heights(points, scratch)));
      }
      grids.forEach(this::countCells);
      for (int i = 0; i < grids.size(); i++) {
        try (Reservation own = scratch.child()) {
          fold(grids.get(i), planes.all().get(i).boxes(values, rows, own), own);
        }
      }
    }
  }

  boolean servedAll() {
    return servedAll;
  }

  /** Folds the groups that were not one cell, given all the pairs. */
  void finish(LabelledLayer.Sequence layers) {
    if (!servedAll) {
      for (int slot = 0; slot < slots; slot++) {
        cells[slot] = cells[slot] > 1 ? slot : -1;
      }
      new Deduplication(query, targets, slots, layers.relabelled(Role.GROUPS, cells), memory)
          .fold();
    }
  }

  private void countCells(Grid grid) {
    for (int column = 0; column < grid.width; column++) {
      if (grid.slots[column] >= 0 && grid.startsCell(column)) {
        servedAll &= cells[grid.slots[column]]++ == 0;
      }
    }
    query.counters().touch(grid.width);
  }

  private boolean isServed(Grid grid, int column) {
    return grid.slots[column] >= 0 && cells[grid.slots[column]] == 1;
  }

  /** Makes a grid with a column for each cell that is served, and folds the boxes over that. */
  private void fold(Grid grid, Boxes boxes, Reservation own) {
    int[] begun = own.ints(grid.width + 1);
    int[] slotOfCell = own.ints(grid.width);
    int[] heights = grid.heights == null ? null : own.ints(grid.width);
    int count = 0;
    for (int column = 0; column < grid.width; column++) {
      begun[column] = count;
      if (isServed(grid, column) && grid.startsCell(column)) {
        if (grid.heights != null && heights != null) {
          heights[count] = grid.heights[column];
        }
        slotOfCell[count++] = grid.slots[column];
      }
    }
    begun[grid.width] = count;
    Boxes union = (count == grid.width ? boxes : overCells(grid, boxes, begun, own)).union(own);
    if (union.count() == 0) {
      return;
    }
    query
        .counters()
        .note("distinct: union of each value's " + (heights == null ? "ranges" : "boxes"));
    for (Target target : targets.all()) {
      try (Reservation scratch = own.child()) {
        foldDisjoint(target, union, new Grid(count, slotOfCell, heights), scratch);
      }
    }
  }

  /**
   * Restates boxes over cells.
   *
   * @param begun the number of served cells that begin before each column
   */
  private Boxes overCells(Grid grid, Boxes boxes, int[] begun, Reservation own) {
    Boxes widened = new Boxes(query, begun[grid.width], boxes.height(), own).reserve(boxes.count());
    for (int box = 0; box < boxes.count(); box++) {
      int start = boxes.start(box);
      int first = begun[start + 1] - (isServed(grid, start) ? 1 : 0);
      widened.add(
          boxes.labels()[box], first, begun[boxes.end(box)], boxes.low(box), boxes.high(box));
    }
    return widened;
  }

  private void foldDisjoint(Target target, Boxes boxes, Grid grid, Reservation own) {
    Column[] arguments = targets.arguments(target, boxes.labels(), boxes.count(), own);
    if (grid.heights == null) {
      Ranges ranges = boxes.ranges();
      Folded states = RangeFold.reverse(query, target.function(), arguments, ranges, own);
      targets.merge(target, states, ranges.first(), ranges.end(), cell -> grid.slots[cell]);
      return;
    }
    Folded sums = BoxSums.of(query, target.function(), arguments, boxes, grid.heights, own);
    if (sums != null) {
      targets.merge(target, sums, 0, grid.width, cell -> grid.slots[cell]);
    } else {
      BoxCover.of(query, boxes, grid.heights, own)
          .forEach(layer -> fold(target, boxes, grid, layer));
    }
  }

  private void fold(Target target, Boxes boxes, Grid grid, Layer layer) {
    LabelledLayer pairs =
        LabelledLayer.of(query, layer, BoxCover.POINTS, grid.slots, boxes.labels());
    Ranges ranges = layer.ranges();
    Reservation own = layer.memory();
    Column[] arguments =
        targets.arguments(target, pairs.labels(Role.VALUES), pairs.size(Role.VALUES), own);
    int[] slotAt = pairs.labels(Role.GROUPS);
    boolean forward = pairs.probing() == Role.GROUPS;
    Folded states =
        forward
            ? RangeFold.forward(query, target.function(), arguments, ranges, own)
            : RangeFold.reverse(query, target.function(), arguments, ranges, own);
    targets.merge(
        target, states, forward ? 0 : ranges.first(), pairs.size(Role.GROUPS), i -> slotAt[i]);
  }
}
