package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The selection in a layer where each left row has a range: it {@linkplain Walk walks} that range
 * in order, and stops at the cutoff. O(k log k) for each row, and more only for what a filter
 * refuses.
 *
 * <p>A filter tests batches, so the rows of a batch go in rounds. In each, a row that still lacks
 * matches walks twice as far as before. It thus tests at most twice the pairs that it had to.
 */
final class WalkedRanges implements Selection {
  /**
   * A batch ends after so many ties of one row, so that its reader can say if it wants the rest.
   */
  private static final int TIES_BEFORE_ASKING = 32;

  private final Query query;
  private final Ranges ranges;
  private final Cutoff cutoff;
  private final Supplier<Walk> walks;
  private final boolean takesTails;
  private final int morselRanges;

  /** Selects by a lead, if there is one, and then by a ranking. */
  WalkedRanges(Query query, Ranges ranges, @Nullable Lead lead, Ranking ranking, Cutoff cutoff) {
    this.query = query;
    this.ranges = ranges;
    this.cutoff = cutoff;
    boolean followsOrdinals =
        lead == null
            || (lead.pivots() == null
                && lead.skipper() == null
                && lead.distance().descending()
                && !cutoff.withTies());
    walks =
        followsOrdinals && !ranking.hasKeys()
            ? () -> new Walk.Backward(ranges, lead == null)
            : () -> new MergingWalk(ranges, lead, ranking);
    takesTails = followsOrdinals && !ranking.hasKeys() && !cutoff.withTies() && cutoff.count() == 1;
    long width = ranges.width() / Math.max(1, ranges.count());
    if (lead == null) {
      ranking.expect(width);
    }
    // Few rows with wide ranges may still be work for all threads.
    int share = ranges.count() / query.threads() / query.threshold(Threshold.MORSELS_PER_THREAD);
    int usual = query.morselRows(ranges.count());
    morselRanges = (int) Math.min(usual, Math.max(share, usual / (width + 1)) + 1);
  }

  @Override
  public int morsels() {
    return Math.floorDiv(ranges.count() - 1, morselRanges) + 1;
  }

  @Override
  public long estimatedPicks() {
    return Math.min(ranges.width(), (long) ranges.count() * cutoff.count());
  }

  @Override
  public Picker newPicker(@Nullable PairFilter filter, @Nullable IntPredicate wantsTies) {
    if (filter != null) {
      return new Filtered(filter, wantsTies);
    }
    return takesTails ? new Tails() : new Unfiltered(wantsTies);
  }

  /** Whether a range that has had its count of picks goes on to their ties. */
  private boolean seeksTies(Walk walk, int range, @Nullable IntPredicate wantsTies) {
    return cutoff.withTies() && walk.mayHavePeer() && (wantsTies == null || wantsTies.test(range));
  }

  private int endOf(int morsel) {
    return (int) Math.min(ranges.count(), (morsel + 1L) * morselRanges);
  }

  /** The last ordinal of each range, without a branch. */
  private final class Tails implements Picker {
    private int range;
    private int end;

    @Override
    public void begin(int morsel) {
      range = morsel * morselRanges;
      end = endOf(morsel);
    }

    @Override
    public int next(int[] lefts, int[] rights) {
      int count = 0;
      while (count == 0 && range < end) {
        int stop = Math.min(end, range + query.batchRows());
        count = list(ranges.starts(), ranges.ends(), range, stop, lefts, rights);
        range = stop;
      }
      query.counters().touch(count);
      return count;
    }

    private static int list(int[] starts, int[] ends, int from, int to, int[] lefts, int[] rights) {
      int count = 0;
      for (int i = from; i < to; i++) {
        lefts[count] = i;
        rights[count] = ends[i] - 1;
        count += (starts[i] - ends[i]) >>> 31;
      }
      return count;
    }
  }

  private final class Unfiltered implements Picker {
    private final @Nullable IntPredicate wantsTies;
    private final Walk walk = walks.get();
    private int range;
    private int end;
    private int missing;

    Unfiltered(@Nullable IntPredicate wantsTies) {
      this.wantsTies = wantsTies;
    }

    @Override
    public void begin(int morsel) {
      range = morsel * morselRanges;
      end = endOf(morsel);
      missing = cutoff.count();
      walk.begin(range);
    }

    @Override
    public int next(int[] lefts, int[] rights) {
      int capacity = query.batchRows();
      int count = 0;
      while (count < capacity && range < end) {
        int ordinal = missing > 0 || seeksTies(walk, range, wantsTies) ? walk.next() : Walk.END;
        if (ordinal != Walk.END && (missing > 0 || walk.isPeer())) {
          lefts[count] = range;
          rights[count++] = ordinal;
          if (--missing == -TIES_BEFORE_ASKING && wantsTies != null) {
            break;
          }
        } else if (++range < end) {
          missing = cutoff.count();
          walk.begin(range);
        }
      }
      query.counters().touch(count);
      return count;
    }
  }

  private final class Filtered implements Picker {
    private final PairFilter filter;
    private final @Nullable IntPredicate wantsTies;
    private final Walk walk = walks.get();
    private final Tally tally = new Tally(cutoff, new int[Batch.MAX_ROWS], new int[Batch.MAX_ROWS]);
    private final int[] groups = new int[Batch.MAX_ROWS];
    private final int[] passed = new int[Batch.MAX_ROWS];

    /** The batch of rows is the ranges {@code [first, next)}, and the morsel goes up to end. */
    private int first;

    private int next;
    private int end;

    /** How far each row has walked, or END. */
    private final int[] walked = new int[Batch.MAX_ROWS];

    /** The rows of this round, and the place of the one that is walking. */
    private final int[] open = new int[Batch.MAX_ROWS];

    private int openCount;
    private int place;

    /** How far that row is to walk, peers aside; 0 if it has not begun. */
    private long goal;

    private int group;

    Filtered(PairFilter filter, @Nullable IntPredicate wantsTies) {
      this.filter = filter;
      this.wantsTies = wantsTies;
    }

    @Override
    public void begin(int morsel) {
      next = morsel * morselRanges;
      end = endOf(morsel);
    }

    @Override
    public int next(int[] lefts, int[] rights) {
      int kept = 0;
      while (kept == 0 && (place < openCount || nextRound())) {
        query.checkCancelled();
        int count = NoInline.count(() -> list(lefts, rights));
        query.counters().touch(count);
        int passing = count == 0 ? 0 : filter.select(lefts, rights, count, passed);
        kept = tally.admit(passed, passing, first, lefts, rights, groups);
      }
      return kept;
    }

    /** Lists the rows that still lack matches or, if there are none, the next batch of rows. */
    private boolean nextRound() {
      int count = 0;
      for (int i = 0; i < openCount; i++) {
        int row = open[i];
        open[count] = row;
        count += walked[row] != Walk.END && tally.missing(row) > 0 ? 1 : 0;
      }
      if (count == 0) {
        first = next;
        count = Math.min(query.batchRows(), end - first);
        next += count;
        for (int row = 0; row < count; row++) {
          open[row] = row;
          walked[row] = 0;
          tally.reset(row);
        }
      }
      openCount = count;
      place = 0;
      return count > 0;
    }

    /** With ties, a round never ends among peers, so a row that has enough matches is done. */
    private int list(int[] lefts, int[] rights) {
      int count = 0;
      while (count < query.batchRows() && place < openCount) {
        int row = open[place];
        if (goal == 0) {
          resume(row);
        }
        boolean within = walked[row] < goal;
        int ordinal = within || seeksTies(walk, first + row, wantsTies) ? walk.next() : Walk.END;
        boolean peer = cutoff.withTies() && ordinal != Walk.END && walk.isPeer();
        if (ordinal != Walk.END && (within || peer)) {
          group += peer ? 0 : 1;
          groups[count] = group;
          lefts[count] = first + row;
          rights[count++] = ordinal;
          if (++walked[row] - goal == TIES_BEFORE_ASKING && wantsTies != null) {
            break;
          }
        } else {
          walked[row] = within ? Walk.END : walked[row];
          goal = 0;
          place++;
        }
      }
      return count;
    }

    /** Walking the same way again costs less than keeping each row's heap. */
    private void resume(int row) {
      walk.begin(first + row);
      for (int i = walked[row]; i > 0; i--) {
        walk.next();
      }
      goal = (long) walked[row] + Math.max(walked[row], tally.missing(row));
    }
  }
}
