package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.sort.RadixSort;
import java.util.function.IntUnaryOperator;

/**
 * A growing list of labelled rectangles {@code [start, end) x [low, high)}, each of which touches
 * the bottom or the top of a grid. If the grid has a height of 1, they are plain ranges.
 */
public final class Boxes {
  private final Query query;
  private final Reservation memory;
  private final int width;
  private final int height;
  private int count;
  private int[] labels = {};
  private int[] starts = {};
  private int[] ends = {};
  private int[] lows = {};
  private int[] highs = {};
  private int capacity;

  /** The box at each place of an order, and the two numbers by which it was sorted. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Sorted(int[] boxes, long[] keys, int shift) {
    public int major(int place) {
      return (int) (keys[place] >>> shift);
    }

    public int minor(int place) {
      return (int) (keys[place] & ((1L << shift) - 1));
    }
  }

  public Boxes(Query query, int width, int height, Reservation memory) {
    this.query = query;
    this.width = width;
    this.height = height;
    this.memory = memory;
  }

  /** Those of some ranges that have a label and are not empty. */
  public static Boxes of(Query query, Ranges ranges, int[] labels, Reservation memory) {
    Boxes boxes = new Boxes(query, ranges.end(), 1, memory).reserve(ranges.count());
    boxes.count = boxes.fill(ranges, labels);
    return boxes;
  }

  private int fill(Ranges ranges, int[] given) {
    int[] firsts = ranges.starts();
    int[] lasts = ranges.ends();
    int size = 0;
    for (int i = 0; i < ranges.count(); i++) {
      labels[size] = given[i];
      starts[size] = firsts[i];
      ends[size] = lasts[i];
      size += (~given[i] & (firsts[i] - lasts[i])) >>> 31;
    }
    return size;
  }

  /** Makes room for so many more boxes. */
  public Boxes reserve(int more) {
    if (more > capacity - count) {
      capacity = Math.addExact(count, more);
      labels = grown(labels);
      starts = grown(starts);
      ends = grown(ends);
      lows = isFlat() ? lows : grown(lows);
      highs = isFlat() ? highs : grown(highs);
    }
    return this;
  }

  private int[] grown(int[] values) {
    int[] larger = memory.ints(capacity);
    System.arraycopy(values, 0, larger, 0, count);
    memory.free(values);
    return larger;
  }

  /** Adds a box of the grid's full height. */
  public void add(int label, int start, int end) {
    add(label, start, end, 0, height);
  }

  /** Adds a box, unless it is empty or its label is negative. */
  public void add(int label, int start, int end, int low, int high) {
    if (label < 0 || start >= end || low >= high) {
      return;
    } else if (count == capacity) {
      reserve(count / 2 + 1);
    }
    labels[count] = label;
    starts[count] = start;
    ends[count] = end;
    if (!isFlat()) {
      lows[count] = low;
      highs[count] = high;
    }
    count++;
  }

  /**
   * For each label, disjoint boxes that cover what its boxes cover, in order of labels. Ranges that
   * touch are joined. O(count log count).
   */
  public Boxes union(Reservation target) {
    Boxes union = new Boxes(query, width, height, target).reserve(count);
    try (Reservation scratch = target.child()) {
      Sorted order = sort(box -> labels[box], this::start, scratch);
      if (isFlat()) {
        join(order, union);
      } else {
        new Skyline(query, this, order, union, scratch).trace();
      }
    }
    query.counters().touch(count);
    return union;
  }

  /** The ends are gathered first, since their cache misses would each stall the loop that joins. */
  private void join(Sorted order, Boxes union) {
    query.parallelRanges(count, (from, to) -> gatherEnds(order.boxes, from, to, union.ends));
    union.count = union.joinSorted(order, count);
  }

  private void gatherEnds(int[] boxes, int from, int to, int[] target) {
    for (int i = from; i < to; i++) {
      target[i] = ends[boxes[i]];
    }
  }

  /**
   * Joins in place so many ranges, of which only the ends are here yet. Returns how many remain.
   */
  private int joinSorted(Sorted order, int given) {
    int last = -1;
    // A label above a position, as in the sort's keys, so that a new label is a gap too.
    long reach = -1;
    for (int i = 0; i < given; i++) {
      long key = order.keys[i];
      int start = order.minor(i);
      int gap = (int) ((reach - key) >>> 63);
      reach = Math.max(reach, key - start + ends[i]);
      labels[last + 1] = order.major(i);
      starts[last + 1] = start;
      last += gap;
      ends[last] = (int) (reach - key + start);
    }
    return last + 1;
  }

  /** Sorts the boxes by one number and then another, which must not exceed the width. */
  public Sorted sort(IntUnaryOperator major, IntUnaryOperator minor, Reservation target) {
    int shift = MinMax.bitsOf(width);
    long[] keys = target.longs(count);
    query.parallelRanges(
        count,
        (from, to) -> {
          for (int box = from; box < to; box++) {
            keys[box] = (long) major.applyAsInt(box) << shift | minor.applyAsInt(box);
          }
        });
    RadixSort sort = RadixSort.sort(query, keys, count, target);
    if (sort.moved()) {
      target.free(keys);
    }
    return new Sorted(sort.order(), sort.keys(), shift);
  }

  /** The boxes' spans along the width. */
  public Ranges ranges() {
    return Ranges.of(query, starts, ends, count, width);
  }

  public boolean isFlat() {
    return height == 1;
  }

  public int width() {
    return width;
  }

  public int height() {
    return height;
  }

  public int count() {
    return count;
  }

  public int[] labels() {
    return labels;
  }

  public int start(int box) {
    return starts[box];
  }

  public int end(int box) {
    return ends[box];
  }

  public int low(int box) {
    return isFlat() ? 0 : lows[box];
  }

  public int high(int box) {
    return isFlat() ? 1 : highs[box];
  }
}
