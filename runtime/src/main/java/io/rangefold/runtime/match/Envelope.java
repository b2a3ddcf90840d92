package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.tuning.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Applies further bounds to a sorted layer without another sort, where their keys rise with its
 * ordinals, if only roughly: an id with its time, or the start of an interval with its end.
 *
 * <p>The greatest key up to each ordinal and the least from it on both rise within a cluster. A
 * search of each splits a range into a part that surely passes, one that surely fails, and a part
 * in doubt between them. A bound that the others imply leaves no doubt at all. O(n + m log n).
 */
final class Envelope {

  private static final int SAMPLED_RANGES = 256;

  private final Query query;
  private final Layer layer;
  private final Ranges ranges;
  private final int[] clusters;

  /** Where each range's pairs may begin to pass, surely do, no longer surely do, and surely end. */
  private final List<int[]> cuts = new ArrayList<>();

  /** Some of a layer's pairs, with the axes on which they may yet fail. */
  record Part(Ranges ranges, List<Axis> axes) {}

  private Envelope(Members members, Layer layer, Reservation scratch) {
    this.layer = layer;
    query = members.query();
    ranges = layer.ranges();
    clusters = members.arrangedClusters(layer, scratch);
  }

  /** Disjoint parts of a layer, in its memory, that hold all its pairs that pass some axes. */
  static List<Part> split(Members members, Layer layer, List<Axis> axes) {
    try (Reservation scratch = layer.memory().child()) {
      Envelope envelope = new Envelope(members, layer, scratch);
      List<Axis> open = new ArrayList<>();
      for (Axis axis : axes) {
        List<Axis> halves = axis.halves();
        List<Axis> left = halves.stream().filter(half -> !envelope.applies(half)).toList();
        open.addAll(left.equals(halves) ? List.of(axis) : left);
      }
      return envelope.cuts.isEmpty()
          ? List.of(new Part(layer.ranges(), axes))
          : envelope.parts(open, axes);
    }
  }

  /** Narrows the ranges by one bound, unless a sample shows that too much would stay in doubt. */
  private boolean applies(Axis half) {
    try (Reservation scratch = layer.memory().child()) {
      Bounds bounds = new Bounds(half.keyedOn(layer.ordered()), scratch);
      if (!bounds.leaveLittleDoubt()) {
        return false;
      }
      for (int i = cuts.size(); i < 4; i++) {
        cuts.add(layer.memory().ints(ranges.count()));
        System.arraycopy(
            i < 2 ? ranges.starts() : ranges.ends(), 0, cuts.get(i), 0, ranges.count());
      }
      query.parallelRanges(ranges.count(), bounds::narrow);
      query.counters().touch(4L * ranges.count());
      query.counters().note("ranges: a bound follows the order of another");
      return true;
    }
  }

  private List<Part> parts(List<Axis> open, List<Axis> all) {
    query.parallelRanges(ranges.count(), this::orderCuts);
    return Stream.of(0, 2, 1)
        .map(
            i ->
                new Part(layer.subranges(query, cuts.get(i), cuts.get(i + 1)), i == 1 ? open : all))
        .filter(part -> part.ranges.width() > 0)
        .toList();
  }

  /** Makes each range's cuts ascend, and those of an empty one 0. */
  private void orderCuts(int from, int to) {
    int[] first = cuts.get(0);
    int[] sureFirst = cuts.get(1);
    int[] sureEnd = cuts.get(2);
    int[] end = cuts.get(3);
    for (int i = from; i < to; i++) {
      int filled = (first[i] - end[i]) >> 31;
      first[i] &= filled;
      end[i] &= filled;
      sureFirst[i] = Math.min(sureFirst[i], end[i]);
      sureEnd[i] = Math.max(sureEnd[i] & filled, sureFirst[i]);
    }
  }

  private int size() {
    return ranges.end();
  }

  /** One bound of each probe row, and the envelope of its keys. */
  private final class Bounds {
    private final boolean lower;
    private final long[] limits;
    private final long[] greatest;
    private final long[] least;

    Bounds(Axis half, Reservation memory) {
      lower = half.lows() != null;
      Column own = Column.ofWords(requireNonNull(lower ? half.lows() : half.highs()), null);
      limits = layer.probes().apply(query, own, ranges.count(), memory).words();
      greatest = layer.order().copy(query, half.keys(), size(), memory);
      least = memory.longs(size());
      fillLeast();
      fillGreatest();
      query.counters().touch(2L * size());
    }

    private void fillLeast() {
      long running = 0;
      for (int i = size() - 1, cluster = Clusters.NONE; i >= 0; cluster = clusters[i--]) {
        running = clusters[i] == cluster ? Math.min(running, greatest[i]) : greatest[i];
        least[i] = running;
      }
    }

    private void fillGreatest() {
      long running = 0;
      for (int i = 0, cluster = Clusters.NONE; i < size(); cluster = clusters[i++]) {
        running = clusters[i] == cluster ? Math.max(running, greatest[i]) : greatest[i];
        greatest[i] = running;
      }
    }

    boolean leaveLittleDoubt() {
      long width = 0;
      long doubt = 1;
      for (int sample = 0; sample < SAMPLED_RANGES; sample++) {
        int i = Segments.sampled(sample, ranges.count());
        if (ranges.starts()[i] < ranges.ends()[i]) {
          width += ranges.ends()[i] - ranges.starts()[i];
          doubt += crossing(least, i) - crossing(greatest, i);
        }
      }
      return doubt <= width / query.threshold(Threshold.PAIRS_PER_DOUBTFUL_PAIR);
    }

    void narrow(int from, int to) {
      int[] doubtStarts = cuts.get(lower ? 0 : 2);
      int[] doubtEnds = cuts.get(lower ? 1 : 3);
      for (int i = from; i < to; i++) {
        if (ranges.starts()[i] < ranges.ends()[i]) {
          doubtStarts[i] = tighter(doubtStarts[i], crossing(greatest, i));
          doubtEnds[i] = tighter(doubtEnds[i], crossing(least, i));
        }
      }
    }

    private int tighter(int one, int other) {
      return lower ? Math.max(one, other) : Math.min(one, other);
    }

    /** Where, in a range that is not empty, some rising keys begin or cease to pass its bound. */
    private int crossing(long[] keys, int range) {
      long limit = limits[range];
      int low = ranges.starts()[range];
      int high = ranges.ends()[range];
      if (isPast(keys[low], limit)) {
        return low;
      } else if (!isPast(keys[high - 1], limit)) {
        return high;
      }
      while (low < high) {
        int middle = (low + high) >>> 1;
        boolean past = isPast(keys[middle], limit);
        high = past ? middle : high;
        low = past ? low : middle + 1;
      }
      return low;
    }

    private boolean isPast(long key, long limit) {
      return lower ? key >= limit : key > limit;
    }
  }
}
