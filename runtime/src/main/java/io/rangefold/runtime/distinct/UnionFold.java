package io.rangefold.runtime.distinct;

import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Conjunction;
import io.rangefold.runtime.match.Plane;
import io.rangefold.runtime.match.Planes;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Labels;
import java.util.ArrayList;
import java.util.List;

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

  /**
   * Folds the targets' rows over points that have the given slots, and are as many as the slots.
   */
  void fold(List<Conjunction> condition, int[] slotOfPoint) {
    int rows = targets.rows();
    try (Reservation scratch = memory.child()) {
      Planes planes =
          Planes.of(
              query, condition, new Labels(slotOfPoint, slots), targets.values(), rows, scratch);
      for (int point = 0; point < slots; point++) {
        if (planes.unplaced()[point]) {
          cells[slotOfPoint[point]] = 2;
          servedAll = false;
        }
      }
      List<Grid> grids = new ArrayList<>();
      for (Plane plane : planes.all()) {
        int[] slotAt = scratch.ints(plane.width());
        RowLists.gather(slotOfPoint, plane.points(), 0, plane.width(), slotAt);
        grids.add(new Grid(plane.width(), slotAt, plane.heights(slots, scratch)));
      }
      grids.forEach(this::countCells);
      for (int i = 0; i < grids.size(); i++) {
        try (Reservation own = scratch.child()) {
          fold(grids.get(i), planes.all().get(i).boxes(targets.values(), rows, own), own);
        }
      }
    }
  }

  boolean servedAll() {
    return servedAll;
  }

  /** Of all the pairs, those of the groups that were not one cell. */
  LabelledLayer.Sequence unserved(LabelledLayer.Sequence layers) {
    int[] labels = memory.ints(slots);
    for (int slot = 0; slot < slots; slot++) {
      labels[slot] = cells[slot] > 1 ? slot : -1;
    }
    return layers.relabelled(Role.GROUPS, labels);
  }

  private void countCells(Grid grid) {
    for (int column = 0; column < grid.width(); column++) {
      if (grid.slots()[column] >= 0 && startsCell(grid, column)) {
        servedAll &= cells[grid.slots()[column]]++ == 0;
      }
    }
    query.counters().touch(grid.width());
  }

  private static boolean startsCell(Grid grid, int column) {
    return column == 0
        || grid.heights() != null
        || grid.slots()[column] != grid.slots()[column - 1];
  }

  private boolean isServed(Grid grid, int column) {
    return grid.slots()[column] >= 0 && cells[grid.slots()[column]] == 1;
  }

  /** Makes a grid with a column for each cell that is served, and folds the boxes over that. */
  private void fold(Grid grid, Boxes boxes, Reservation own) {
    int[] begun = own.ints(grid.width() + 1);
    int[] slotOfCell = own.ints(grid.width());
    int[] levels = grid.heights();
    int[] heights = levels == null ? null : own.ints(grid.width());
    int count = 0;
    for (int column = 0; column < grid.width(); column++) {
      begun[column] = count;
      if (isServed(grid, column) && startsCell(grid, column)) {
        if (levels != null && heights != null) {
          heights[count] = levels[column];
        }
        slotOfCell[count++] = grid.slots()[column];
      }
    }
    begun[grid.width()] = count;
    Boxes union = (count == grid.width() ? boxes : overCells(grid, boxes, begun, own)).union(own);
    new Grid(count, slotOfCell, heights).fold(query, targets, union, own);
  }

  /**
   * Restates boxes over cells.
   *
   * @param begun the number of served cells that begin before each column
   */
  private Boxes overCells(Grid grid, Boxes boxes, int[] begun, Reservation own) {
    Boxes widened =
        new Boxes(query, begun[grid.width()], boxes.height(), own).reserve(boxes.count());
    for (int box = 0; box < boxes.count(); box++) {
      int start = boxes.start(box);
      int first = begun[start + 1] - (isServed(grid, start) ? 1 : 0);
      widened.add(
          boxes.labels()[box], first, begun[boxes.end(box)], boxes.low(box), boxes.high(box));
    }
    return widened;
  }
}
