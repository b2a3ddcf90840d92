package io.rangefold.runtime.topk;

import io.rangefold.runtime.range.Ranges;
import org.jspecify.annotations.Nullable;

/**
 * Walks a range by the {@link Distance} of its sorted keys, and those at equal distances by a
 * {@link Ranking}.
 *
 * <p>The range is one run whose distances rise with the ordinals, or one where they fall, or both:
 * the two sides of a pivot. The runs are merged a group of equal distances at a time. A group's end
 * is found by galloping, so even a large one costs O(log n) and what is taken from it.
 *
 * <pre>
 * keys   1  4  4  7  9       pivot 5, by absolute distance
 *        &lt;-------|----&gt;      4, 4 (by their ranking), then 7, then 1 and 9 (by their ranking)
 * </pre>
 */
final class MergingWalk implements Walk {
  private final int[] starts;
  private final int[] ends;
  private final @Nullable Lead lead;
  private final Ranking ranking;
  private final RangeHeap group;

  /** What is left of the runs: {@code [floor, down)} from its end, and {@code [up, ceiling)}. */
  private int floor;

  private int down;
  private int up;
  private int ceiling;
  private long pivot;
  private int range;

  /** The last two ordinals, unless they are of different groups. */
  private int previous;

  private int current;

  /** Without a lead, each range is one group. */
  MergingWalk(Ranges ranges, @Nullable Lead lead, Ranking ranking) {
    starts = ranges.starts();
    ends = ranges.ends();
    this.lead = lead;
    this.ranking = ranking;
    group = new RangeHeap(ranking);
  }

  @Override
  public void begin(int range) {
    this.range = range;
    int start = starts[range];
    int end = Math.max(start, ends[range]);
    group.clear();
    current = END;
    if (lead == null || lead.isNull(range)) {
      setRuns(start, start, end, end);
      group.add(start, end);
      return;
    }
    Distance distance = lead.distance();
    pivot = lead.pivot(range);
    if (!distance.absolute()) {
      int split = distance.descending() ? end : start;
      setRuns(start, split, split, end);
      return;
    }
    int split = Math.max(start, Math.min(end, lead.split(range)));
    if (distance.descending()) {
      setRuns(split, end, start, split);
    } else {
      setRuns(start, split, split, end);
    }
  }

  private void setRuns(int floor, int down, int up, int ceiling) {
    this.floor = floor;
    this.down = down;
    this.up = up;
    this.ceiling = ceiling;
  }

  @Override
  public int next() {
    if (group.isEmpty()) {
      previous = END;
      current = lead == null ? END : nextGroup(lead.distance(), lead.keys(), lead.skipper());
    } else {
      previous = current;
      current = group.take();
    }
    return current;
  }

  @Override
  public boolean isPeer() {
    return previous != END && ranking.arePeers(previous, current);
  }

  @Override
  public boolean mayHavePeer() {
    return !group.isEmpty();
  }

  /** Begins the group at the least distance that is left, and returns its first ordinal. */
  private int nextGroup(Distance distance, long[] keys, @Nullable BoundSkipper skipper) {
    if (skipper != null) {
      down -= skipper.countFailing(range, floor, down, true);
      up += skipper.countFailing(range, up, ceiling, false);
    }
    int top = down;
    int bottom = up;
    long below = top > floor ? distance.score(keys[top - 1], pivot) : Long.MAX_VALUE;
    long above = bottom < ceiling ? distance.score(keys[bottom], pivot) : Long.MAX_VALUE;
    if (top > floor && below <= above) {
      down -= countTies(distance, keys, top - 1, -1, top - floor, below);
    }
    if (bottom < ceiling && above <= below) {
      up += countTies(distance, keys, bottom, 1, ceiling - bottom, above);
    }
    int size = (top - down) + (up - bottom);
    if (size <= 1) {
      return size == 0 ? END : top > down ? down : bottom;
    }
    group.add(down, top);
    group.add(bottom, up);
    return group.take();
  }

  /** How many of the ordinals {@code first + i * step}, for i below a limit, have its score. */
  private int countTies(
      Distance distance, long[] keys, int first, int step, int limit, long score) {
    int tied = 0;
    int beyond = limit;
    while (beyond - tied > 1) {
      int probe = tied + Math.min(tied + 1, (beyond - tied) / 2);
      if (distance.score(keys[first + probe * step], pivot) == score) {
        tied = probe;
      } else {
        beyond = probe;
      }
    }
    return beyond;
  }
}
