package io.rangefold.runtime.distinct;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Labels;

/**
 * Makes a point of each of some ranges, and for each ordinal the box of the ranges in which it is
 * the first with its value. The boxes of a value are disjoint as they come, and need no union.
 *
 * <p>The ranges' columns are in order of their starts, and their heights are their ends. If the
 * ends are in order too, the grid is flat.
 */
record FirstOccurrences(Grid grid, Boxes boxes) {
  /**
   * O(ranges + ordinals) after a sort of the ranges.
   *
   * @param ranges labelled with their slots
   * @param values of the ordinals
   */
  static FirstOccurrences of(Query query, Boxes ranges, Labels values, Reservation memory) {
    int count = ranges.count();
    Boxes.Sorted order = ranges.sort(ranges::start, ranges::end, memory);
    int[] slots = memory.ints(count);
    int[] starts = memory.ints(count);
    int[] ends = memory.ints(count);
    int steps = 0;
    for (int column = 0; column < count; column++) {
      slots[column] = ranges.labels()[order.boxes()[column]];
      starts[column] = order.major(column);
      ends[column] = order.minor(column);
      steps |= column == 0 ? 0 : ends[column] - ends[column - 1];
    }
    boolean flat = steps >= 0;
    Boxes boxes = new Boxes(query, count, flat ? 1 : ranges.width() + 1, memory);
    fill(boxes.reserve(ranges.width()), starts, ends, values, ranges.width(), memory);
    query.counters().touch((long) count + ranges.width());
    return new FirstOccurrences(new Grid(count, slots, flat ? null : ends), boxes);
  }

  private static void fill(
      Boxes boxes, int[] starts, int[] ends, Labels values, int ordinals, Reservation memory) {
    // For each value, the ranges that start no later than its latest ordinal.
    int[] served = memory.zeroedInts(values.count());
    for (int ordinal = 0, begun = 0, ended = 0; ordinal < ordinals; ordinal++) {
      while (begun < boxes.width() && starts[begun] <= ordinal) {
        begun++;
      }
      while (ended < boxes.width() && ends[ended] <= ordinal) {
        ended++;
      }
      int value = values.of()[ordinal];
      if (value >= 0) {
        int low = boxes.isFlat() ? 0 : ordinal + 1;
        boxes.add(value, Math.max(ended, served[value]), begun, low, boxes.height());
        served[value] = begun;
      }
    }
  }
}
