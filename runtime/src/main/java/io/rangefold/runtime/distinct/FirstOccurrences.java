package io.rangefold.runtime.distinct;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Boxes;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.Ranges;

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
    Ranges columns = columns(query, starts, ends, count, values, ranges.width(), memory);
    if (steps >= 0) {
      return new FirstOccurrences(
          new Grid(count, slots, null), Boxes.of(query, columns, values.of(), memory));
    }
    Boxes boxes = new Boxes(query, count, ranges.width() + 1, memory).reserve(ranges.width());
    for (int ordinal = 0; ordinal < ranges.width(); ordinal++) {
      boxes.add(
          values.of()[ordinal],
          columns.starts()[ordinal],
          columns.ends()[ordinal],
          ordinal + 1,
          boxes.height());
    }
    return new FirstOccurrences(new Grid(count, slots, ends), boxes);
  }

  /**
   * For each ordinal, the columns of the ranges that start after the last ordinal with its value,
   * and not after it. Those that end before it are left out only if the ends are in order too.
   *
   * @param starts of so many ranges, in order
   */
  static Ranges columns(
      Query query,
      int[] starts,
      int[] ends,
      int count,
      Labels values,
      int ordinals,
      Reservation memory) {
    int[] firsts = memory.ints(ordinals);
    int[] lasts = memory.ints(ordinals);
    // For each value, the ranges that start no later than its latest ordinal.
    int[] served = memory.zeroedInts(values.count());
    for (int ordinal = 0, begun = 0, ended = 0; ordinal < ordinals; ordinal++) {
      while (begun < count && starts[begun] <= ordinal) {
        begun++;
      }
      while (ended < count && ends[ended] <= ordinal) {
        ended++;
      }
      int value = values.of()[ordinal];
      firsts[ordinal] = value < 0 ? begun : Math.max(ended, served[value]);
      lasts[ordinal] = begun;
      if (value >= 0) {
        served[value] = begun;
      }
    }
    memory.free(served);
    query.counters().touch((long) count + ordinals);
    return Ranges.of(query, firsts, lasts, ordinals, count);
  }
}
