package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;

/**
 * Applies an {@link Exclusion} to a layer by cutting each range at its holes, the ordinals whose
 * label is the probe row's own. The pieces are peeled off as layers, one piece of each range at a
 * time. With unique labels there are two layers at most, and all this costs O(n + m).
 *
 * <p>A range with many holes is crowded, and is left to the caller.
 */
final class Cuts {

  private final Query query;
  private final Layer layer;

  private final int size;

  /** The ordinals by label and then in their own order. */
  private final int[] holes;

  /** The holes that are still ahead of each probe row are {@code holes[next[row], last[row])}. */
  private final int[] next;

  private final int[] last;
  private final int[] crowdedEnds;
  private final ActiveRanges active;
  private volatile boolean anyHole;

  Cuts(Query query, Layer layer, Exclusion exclusion, int probeRows, Reservation memory) {
    this.query = query;
    this.layer = layer;

    size = layer.ranges().end();
    Side side = layer.ordered();
    int[] labels = exclusion.arranged(query, layer, side, memory);
    Ordering byLabel = Ordering.of(query, labels, size, exclusion.count(), memory);
    holes = byLabel.arrangement().list(query, size, memory);
    next = memory.ints(probeRows);
    last = memory.ints(probeRows);
    crowdedEnds = memory.ints(layer.ranges().count());
    int[] own = exclusion.arranged(query, layer, side.other(), memory);
    int[] ends = memory.ints(layer.ranges().count());
    query.parallelRanges(
        layer.ranges().count(), (from, to) -> findHoles(byLabel.starts(), own, from, to, ends));
    query.counters().touch(size + 2L * layer.ranges().count());
    active = ActiveRanges.of(query, layer.with(ranges(ends), memory), 0, memory);
  }

  /** Whether any pair of the layer is excluded. */
  boolean hasHoles() {
    return anyHole;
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

  /** Gives each range's end either to {@code ends} or to the crowded ones, and 0 to the other. */
  private void findHoles(int[] labelStarts, int[] labels, int from, int to, int[] ends) {
    int most = query.threshold(Threshold.CUT_RANGE_HOLES);
    int[] rows = layer.probes().rows();
    Ranges ranges = layer.ranges();
    int found = 0;
    for (int i = from; i < to; i++) {
      int row = rows == null ? i : rows[i];
      boolean filled = ranges.starts()[i] < ranges.ends()[i];
      int end = filled ? ranges.ends()[i] : 0;
      int labelEnd = filled ? labelStarts[labels[i] + 1] : 0;
      next[row] = filled ? firstFrom(ranges.starts()[i], labelStarts[labels[i]], labelEnd) : 0;
      last[row] = firstFrom(end, next[row], labelEnd);
      int count = last[row] - next[row];
      found |= count;
      ends[i] = count > most ? 0 : end;
      crowdedEnds[i] = count > most ? end : 0;
    }
    if (found != 0) {
      anyHole = true;
    }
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

  /** Holes at the start of a range are passed over, so that they cost no layer. */
  private void peel(int from, int to, int[] pieceStarts, int[] pieceEnds) {
    for (int i = from; i < to; i++) {
      int row = active.rows[i];
      int start = active.starts[i];
      int hole = next[row];
      for (; hole < last[row] && holes[hole] == start; hole++) {
        start++;
      }
      pieceStarts[i] = start;
      pieceEnds[i] = hole < last[row] ? holes[hole] : active.ends[i];
      active.starts[i] = pieceEnds[i] + 1;
      next[row] = hole + 1;
    }
  }
}
