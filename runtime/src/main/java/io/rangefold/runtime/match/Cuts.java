package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Applies an {@link Exclusion} to a layer by cutting each range at its holes, the ordinals whose
 * label is the probe row's own. The pieces are peeled off as layers, one piece of each range at a
 * time. With unique labels there are two layers at most, and all this costs O(n + m).
 *
 * <p>A range with many holes is crowded, and is left to the caller.
 */
final class Cuts {

  private static final int NO_HOLE = Integer.MAX_VALUE;

  private final Query query;
  private final Layer layer;
  private final int size;

  /** The ordinals by label, and then in their own order. */
  private final int[] holes;

  /** The first hole that is still ahead of each probe row. */
  private final int[] ahead;

  /** The holes after that are {@code holes[next[row], last[row])}. */
  private final int[] next;

  private final int[] last;
  private final int[] crowdedEnds;
  private final ActiveRanges active;
  private final AtomicBoolean anyHole = new AtomicBoolean();

  Cuts(Query query, Layer layer, Exclusion exclusion, int probeRows, Reservation memory) {
    this.query = query;
    this.layer = layer;
    size = layer.ranges().end();
    int count = layer.ranges().count();
    int[] labels = exclusion.arranged(query, layer, layer.ordered(), memory);
    Ordering byLabel = Ordering.of(query, labels, size, exclusion.count(), memory);
    holes = byLabel.arrangement().list(query, size, memory);
    ahead = memory.ints(probeRows);
    next = memory.ints(probeRows);
    last = memory.ints(probeRows);
    crowdedEnds = memory.ints(count);
    int[] own = exclusion.arranged(query, layer, layer.ordered().other(), memory);
    int[] ends = memory.ints(count);
    query.parallelRanges(count, (from, to) -> new Search().find(byLabel, own, from, to, ends));
    query.counters().touch(size + 2L * count);
    active = ActiveRanges.of(query, layer.with(ranges(ends), memory), 0, memory);
  }

  /** Whether any pair of the layer is excluded. */
  boolean hasHoles() {
    return anyHole.get();
  }

  /** The ranges that have too many holes to be cut. */
  Ranges crowded() {
    return ranges(crowdedEnds);
  }

  boolean hasNext() {
    return active.count() > 0;
  }

  /** The next piece of each range that is not crowded. */
  Layer next() {
    return active.peel(layer.ordered(), layer.order(), size, this::peel);
  }

  private Ranges ranges(int[] ends) {
    return layer.subranges(query, layer.ranges().starts(), ends);
  }

  /** Holes at the start of a range are passed over, so that they cost no layer. */
  private void peel(int from, int to, int[] pieceStarts, int[] pieceEnds) {
    for (int i = from; i < to; i++) {
      int row = active.rows[i];
      int start = active.starts[i];
      for (; ahead[row] == start; start++) {
        advance(row);
      }
      pieceStarts[i] = start;
      pieceEnds[i] = Math.min(ahead[row], active.ends[i]);
      active.starts[i] = pieceEnds[i] + 1;
      advance(row);
    }
  }

  private void advance(int row) {
    ahead[row] = next[row] < last[row] ? holes[next[row]++] : NO_HOLE;
  }

  /** One thread's searches. Each step is taken for a whole batch, so that cache misses overlap. */
  private final class Search {
    private final int[] rows = new int[Batch.MAX_ROWS];
    private final int[] lows = new int[Batch.MAX_ROWS];
    private final int[] highs = new int[Batch.MAX_ROWS];
    private final int[] firsts = new int[Batch.MAX_ROWS];
    private final int[] labels = new int[Batch.MAX_ROWS];

    /** Gives each range's end either to {@code ends} or to the crowded ones, and 0 to the other. */
    void find(Ordering byLabel, int[] own, int start, int end, int[] ends) {
      for (int from = start; from < end; from += Batch.MAX_ROWS) {
        int count = Math.min(Batch.MAX_ROWS, end - from);
        layer.probes().list(from, count, rows);
        System.arraycopy(own, from, labels, 0, count);
        byLabel.ranges(labels, 0, count, lows, highs);
        for (int i = 0; i < count; i++) {
          firsts[i] = holes[Math.min(lows[i], size - 1)];
        }
        narrow(from, count, ends);
      }
    }

    private void narrow(int from, int count, int[] ends) {
      int most = query.threshold(Threshold.CUT_RANGE_HOLES);
      int found = 0;
      for (int i = 0; i < count; i++) {
        int start = layer.ranges().starts()[from + i];
        int end = layer.ranges().ends()[from + i];
        int low = lows[i];
        int high = highs[i];
        if (high - low == 1) {
          high -= ((firsts[i] - start) | (end - 1 - firsts[i])) >>> 31;
        } else {
          low = firstFrom(start, low, high);
          high = firstFrom(end, low, high);
        }
        next[rows[i]] = low;
        last[rows[i]] = high;
        advance(rows[i]);
        found |= low < high ? 1 : 0;
        ends[from + i] = high - low > most ? 0 : end;
        crowdedEnds[from + i] = high - low > most ? end : 0;
      }
      anyHole.compareAndSet(false, found != 0);
    }

    /** The place of the first of {@code holes[from, to)} that is not before an ordinal. */
    private int firstFrom(int ordinal, int from, int to) {
      int low = from;
      for (int high = to; low < high; ) {
        int middle = (low + high) >>> 1;
        int before = (holes[middle] - ordinal) >> 31;
        low += (middle + 1 - low) & before;
        high += (middle - high) & ~before;
      }
      return low;
    }
  }
}
