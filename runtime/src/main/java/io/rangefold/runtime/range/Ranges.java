package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.RadixPartitioner;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/**
 * Ranges {@code [start, end)} of the ordinals {@code [0, ordinals)}. One whose end is not after its
 * start is empty. The arrays are not copied, and must not change.
 */
public final class Ranges {
  private final int[] starts;
  private final int[] ends;
  private final int count;
  private final Extent extent;

  private record Extent(int first, int end, long width) {
    static final Extent NONE = new Extent(Integer.MAX_VALUE, 0, 0);

    Extent join(Extent other) {
      return new Extent(
          Math.min(first, other.first), Math.max(end, other.end), width + other.width);
    }
  }

  private Ranges(int[] starts, int[] ends, int count, Extent extent) {
    this.starts = starts;
    this.ends = ends;
    this.count = count;
    this.extent = extent;
  }

  /**
   * Intervals.
   *
   * @throws IllegalArgumentException if the lengths differ or a bound is outside {@code [0,
   *     ordinals]}
   */
  public static Ranges of(int[] starts, int[] ends, int ordinals) {
    if (starts.length != ends.length) {
      throw new IllegalArgumentException(starts.length + " starts but " + ends.length + " ends");
    }
    return new Ranges(
        starts, ends, starts.length, survey(starts, ends, 0, starts.length, ordinals));
  }

  /** The first {@code count} intervals of arrays that may be longer, checked in parallel. */
  public static Ranges of(Query query, int[] starts, int[] ends, int count, int ordinals) {
    if (count > Math.min(starts.length, ends.length)) {
      throw new IllegalArgumentException("Fewer than " + count + " bounds");
    }
    AtomicReference<Extent> extent = new AtomicReference<>(Extent.NONE);
    query.parallelRanges(
        count,
        (from, to) ->
            extent.accumulateAndGet(survey(starts, ends, from, to, ordinals), Extent::join));
    return new Ranges(starts, ends, count, extent.updateAndGet(Extent.NONE::join));
  }

  /** Ranges from each start to the last ordinal. */
  public static Ranges suffixes(int[] starts, int ordinals) {
    int[] ends = new int[starts.length];
    Arrays.fill(ends, ordinals);
    return of(starts, ends, ordinals);
  }

  /** Ranges from the first ordinal to just before each end. */
  public static Ranges prefixes(int[] ends, int ordinals) {
    return of(new int[ends.length], ends, ordinals);
  }

  /**
   * The same ranges over some of the ordinals. The first and end of the result may be loose.
   *
   * @param before for each ordinal up to {@link #end}, how many of those before it remain
   */
  public Ranges renumber(Query query, int[] before, Reservation memory) {
    int[] newStarts = memory.ints(count);
    int[] newEnds = memory.ints(count);
    LongAdder width = new LongAdder();
    query.parallelRanges(
        count, (from, to) -> width.add(renumber(before, from, to, newStarts, newEnds)));
    return new Ranges(
        newStarts, newEnds, count, new Extent(before[first()], before[end()], width.sum()));
  }

  private long renumber(int[] before, int from, int to, int[] newStarts, int[] newEnds) {
    long width = 0;
    for (int i = from; i < to; i++) {
      int filled = (starts[i] - ends[i]) >> 31;
      int start = before[starts[i] & filled];
      int end = before[ends[i] & filled];
      newStarts[i] = start;
      newEnds[i] = end;
      width += end - start;
    }
    return width;
  }

  /** The same ranges in another order. */
  public Ranges scattered(RadixPartitioner scatter, Reservation memory) {
    return new Ranges(scatter.apply(starts, memory), scatter.apply(ends, memory), count, extent);
  }

  public int[] starts() {
    return starts;
  }

  public int[] ends() {
    return ends;
  }

  public int count() {
    return count;
  }

  /** The least ordinal in any range, or 0. */
  public int first() {
    return Math.min(extent.first, extent.end);
  }

  /** One more than the greatest ordinal in any range, or 0. */
  public int end() {
    return extent.end;
  }

  /** The number of ordinals from {@link #first} to {@link #end}. */
  public int span() {
    return end() - first();
  }

  /** The sum of the ranges' widths, which is the number of pairs that they stand for. */
  public long width() {
    return extent.width;
  }

  private static Extent survey(int[] starts, int[] ends, int from, int to, int ordinals) {
    int first = Integer.MAX_VALUE;
    int last = 0;
    int faults = 0;
    long width = 0;
    for (int i = from; i < to; i++) {
      int start = starts[i];
      int end = ends[i];
      int filled = (start - end) >> 31;
      faults |= start | end | (ordinals - start) | (ordinals - end);
      first = Math.min(first, start | (~filled >>> 1));
      last = Math.max(last, end & filled);
      width += (end - start) & filled;
    }
    if (faults < 0) {
      throw new IllegalArgumentException("A bound is outside [0, " + ordinals + "]");
    }
    return new Extent(first, last, width);
  }
}
