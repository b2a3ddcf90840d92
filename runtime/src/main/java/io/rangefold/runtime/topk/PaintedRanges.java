package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.sort.SortOrder;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The selection in a layer where the left rows have the ordinals, and each right row a range of
 * them. The right rows are sorted, and each in turn is given to the left rows in its range that
 * still want a match. A disjoint-set forest skips those that do not, so the cost is that of the
 * sort and of the answer, and more only for what a filter refuses.
 *
 * <p>Each morsel is a stretch of the ordinals, and reads all the ranges.
 */
final class PaintedRanges implements Selection {
  private final Query query;
  private final Ranges ranges;
  private final Cutoff cutoff;
  private final int[] order;
  private final byte[] breaks;
  private final Tally tally;

  /** An ordinal that wants matches leads to itself, and any other to a later one. */
  private final int[] skips;

  private final int morsels;

  /** Takes the keys' values by range. Of right rows that tie, any may come first. */
  PaintedRanges(
      Query query,
      Ranges ranges,
      Relation values,
      List<SortKey> keys,
      Cutoff cutoff,
      Reservation memory) {
    this.query = query;
    this.ranges = ranges;
    this.cutoff = cutoff;
    query.counters().note("top-k: ranges painted in order");
    SortOrder sorted = SortOrder.withBreaks(query, values, keys, 0, memory);
    order = sorted.order();
    breaks = sorted.breaks();
    tally = new Tally(cutoff, memory.zeroedInts(ranges.end()), memory.ints(ranges.end()));
    skips = RadixSort.identity(query, ranges.end(), memory);
    int worthwhile = ranges.span() / query.threshold(Threshold.TASK_ROWS) + 1;
    morsels = Math.min(query.threads(), worthwhile);
  }

  @Override
  public int morsels() {
    return morsels;
  }

  @Override
  public long estimatedPicks() {
    return Math.min(ranges.width(), (long) ranges.span() * cutoff.count());
  }

  @Override
  public Picker newPicker(@Nullable PairFilter filter, @Nullable IntPredicate wantsTies) {
    return new Painter(filter, wantsTies);
  }

  private final class Painter implements Picker {
    private final @Nullable PairFilter filter;
    private final @Nullable IntPredicate wantsTies;
    private final int[] groups = new int[Batch.MAX_ROWS];
    private final int[] passed = new int[Batch.MAX_ROWS];

    /** The morsel's ordinals. */
    private int low;

    private int high;

    /** The current right row's place in the order, and that of its first peer. */
    private int place;

    private int group;

    /** What is left of its range. */
    private int position;

    private int stop;

    Painter(@Nullable PairFilter filter, @Nullable IntPredicate wantsTies) {
      this.filter = filter;
      this.wantsTies = wantsTies;
    }

    @Override
    public void begin(int morsel) {
      low = ranges.first() + (int) ((long) ranges.span() * morsel / morsels);
      high = ranges.first() + (int) (ranges.span() * (morsel + 1L) / morsels);
      place = -1;
      position = 0;
      stop = 0;
    }

    @Override
    public int next(int[] lefts, int[] rights) {
      int kept = 0;
      while (kept == 0 && place < ranges.count() && open(low) < high) {
        query.checkCancelled();
        int count = NoInline.count(() -> list(lefts, rights));
        if (filter == null || count == 0) {
          kept = count;
        } else {
          int passing = filter.select(lefts, rights, count, passed);
          kept = tally.admit(passed, passing, 0, lefts, rights, groups);
        }
      }
      return kept;
    }

    private int list(int[] lefts, int[] rights) {
      int count = 0;
      int steps = 0;
      for (int capacity = query.batchRows(); count < capacity; steps++) {
        position = position < stop ? open(position) : position;
        if (position >= stop) {
          if (!nextRange()) {
            break;
          }
        } else if (!wants(position)) {
          skips[position] = position + 1;
        } else {
          if (filter == null) {
            tally.add(position, group);
          }
          groups[count] = group;
          lefts[count] = position++;
          rights[count++] = order[place];
        }
      }
      query.counters().touch(steps);
      return count;
    }

    private boolean wants(int ordinal) {
      return tally.wants(ordinal, group)
          && (wantsTies == null || tally.missing(ordinal) > 0 || wantsTies.test(ordinal));
    }

    private boolean nextRange() {
      if (++place == ranges.count()) {
        return false;
      }
      group = breaks[place] == 0 ? group : place;
      position = Math.max(low, ranges.starts()[order[place]]);
      stop = Math.min(high, ranges.ends()[order[place]]);
      return true;
    }

    /** The first ordinal from this one on that may want a match, or the end of the morsel. */
    private int open(int from) {
      int ordinal = from;
      while (ordinal < high && skips[ordinal] != ordinal) {
        int next = skips[ordinal];
        skips[ordinal] = next < high ? skips[next] : next;
        ordinal = skips[ordinal];
      }
      return ordinal;
    }
  }
}
