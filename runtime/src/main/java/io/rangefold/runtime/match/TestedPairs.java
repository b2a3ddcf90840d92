package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.range.Runs;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tests each pair of a layer, and lists those that pass as layers of their own. Where the pairs are
 * few, this costs less than any sort, search or tree. O(ordinals + ranges + pairs).
 */
final class TestedPairs {

  private static final int MAX_LISTED_PAIRS = 1 << 30;

  /** A layer lists at most this many pairs for each ordinal and range, which bounds its memory. */
  private static final int LISTED_PAIRS_PER_ROW = 2;

  private final Query query;
  private final Layer all;
  private final List<Test> tests = new ArrayList<>();

  /** Moves those of some pairs that pass to the front, and returns their number. */
  private interface Test {
    int keep(int[] owners, int[] ordinals, int count);
  }

  private interface PairSink {
    void accept(int[] owners, int[] ordinals, int count);
  }

  /** Takes its memory from the layer's. */
  TestedPairs(Query query, Layer all, Tests open) {
    this.query = query;
    this.all = all;
    open.axes().forEach(this::add);
    for (Exclusion exclusion : open.exclusions()) {
      int[] own = exclusion.arranged(query, all, all.ordered().other(), all.memory());
      int[] others = exclusion.arranged(query, all, all.ordered(), all.memory());
      tests.add((owners, ordinals, count) -> keepUnequal(own, owners, others, ordinals, count));
    }
  }

  private void add(Axis axis) {
    Side side = axis.keySide();
    long[] keys = arranged(side, axis.keys());
    if (axis.lows() != null) {
      add(side.other(), arranged(side.other(), axis.lows()), keys);
    }
    if (axis.highs() != null) {
      add(side, keys, arranged(side.other(), axis.highs()));
    }
  }

  private void add(Side lesserSide, long[] lesser, long[] greater) {
    tests.add(
        lesserSide == all.ordered()
            ? (owners, ordinals, count) -> keep(lesser, ordinals, greater, owners, count)
            : (owners, ordinals, count) -> keep(lesser, owners, greater, ordinals, count));
  }

  private long[] arranged(Side side, long[] words) {
    return all.arrange(query, side, Column.ofWords(words, null)).words();
  }

  /**
   * The pairs that pass, in layers of which the last takes over the memory of the tested one.
   *
   * @param folded the side to order, whose rows have an ordinal for each of their pairs
   */
  List<Supplier<Layer>> layers(Side folded) {
    Ranges ranges = all.ranges();
    long room = Math.min(MAX_LISTED_PAIRS, LISTED_PAIRS_PER_ROW * all.rows());
    List<Supplier<Layer>> layers = new ArrayList<>();
    int first = 0;
    long pairs = 0;
    for (int i = 0; ranges.width() > room && i < ranges.count(); i++) {
      int width = Math.max(0, ranges.ends()[i] - ranges.starts()[i]);
      if (pairs + width > room) {
        layers.add(part(first, i, folded));
        first = i;
        pairs = 0;
      }
      pairs += width;
    }
    layers.add(part(first, ranges.count(), folded));
    return layers;
  }

  private Supplier<Layer> part(int from, int to, Side folded) {
    return () -> {
      Reservation memory = to == all.ranges().count() ? all.memory() : all.memory().child();
      return folded == all.ordered()
          ? list(from, to, all.order().rows(), memory)
          : transpose(list(from, to, null, memory.child()), memory);
    };
  }

  /** Flags the rows of a side that are in a pair which passes, among some ranges of the layer. */
  void markMatched(Ranges ranges, Side side, boolean[] matched) {
    int[] rows = all.of(side).rows();
    PairSink marker =
        (owners, ordinals, count) -> {
          int[] places = side == all.ordered() ? ordinals : owners;
          for (int i = 0; i < count; i++) {
            matched[rows == null ? places[i] : rows[places[i]]] = true;
          }
        };
    walk(ranges, 0, ranges.count(), marker);
  }

  /**
   * Lists the ordinals that pass, for each of the ranges {@code [from, to)}.
   *
   * @param rows what to list for each ordinal, or null for the ordinal itself
   */
  private Layer list(int from, int to, int @Nullable [] rows, Reservation memory) {
    int[] starts = memory.ints(to - from);
    int[] ends = memory.ints(to - from);
    int size = makeRoom(from, to, starts, ends);
    int[] passed = memory.zeroedInts(size);
    walk(
        all.ranges(),
        from,
        to,
        (owners, ordinals, count) -> {
          for (int i = 0; i < count; i++) {
            passed[ends[owners[i] - from]++] = rows == null ? ordinals[i] : rows[ordinals[i]];
          }
        });
    return new Layer(
        all.ordered(),
        Arrangement.of(passed),
        all.probes().slice(from, to - from, memory),
        Ranges.of(query, starts, ends, to - from, size),
        memory);
  }

  /** Turns lists of ordinals for each probe row into lists of probe rows for each ordinal. */
  private Layer transpose(Layer lists, Reservation memory) {
    int first = all.ranges().first();
    int span = all.ranges().span();
    int[] ordinals = requireNonNull(lists.order().rows());
    int[] rows = lists.probes().rows();
    int[] starts = memory.ints(span);
    int[] ends = memory.zeroedInts(span);
    Ranges ranges = lists.ranges();
    for (int i = 0; i < ranges.count(); i++) {
      for (int pair = ranges.starts()[i]; pair < ranges.ends()[i]; pair++) {
        ends[ordinals[pair] - first]++;
      }
    }
    int size = 0;
    for (int i = 0; i < span; i++) {
      starts[i] = size;
      size += ends[i];
      ends[i] = starts[i];
    }
    int[] listed = memory.ints(size);
    for (int i = 0; i < ranges.count(); i++) {
      for (int pair = ranges.starts()[i]; pair < ranges.ends()[i]; pair++) {
        listed[ends[ordinals[pair] - first]++] = rows == null ? i : rows[i];
      }
    }
    lists.memory().close();
    return new Layer(
        all.ordered().other(),
        Arrangement.of(listed),
        all.order().slice(first, span, memory),
        Ranges.of(query, starts, ends, span, size),
        memory);
  }

  /** Gives each probe row an empty range that has room for all its pairs, and returns their sum. */
  private int makeRoom(int from, int to, int[] starts, int[] ends) {
    Ranges ranges = all.ranges();
    int next = 0;
    for (int i = from; i < to; i++) {
      starts[i - from] = next;
      ends[i - from] = next;
      next += Math.max(0, ranges.ends()[i] - ranges.starts()[i]);
    }
    return next;
  }

  /** Passes on the pairs of the ranges {@code [from, to)} that pass, from several threads. */
  private void walk(Ranges ranges, int from, int to, PairSink sink) {
    query.parallelRanges(
        to - from,
        (start, end) -> {
          int[] owners = new int[Batch.MAX_ROWS];
          int[] ordinals = new int[Batch.MAX_ROWS];
          Runs runs = new Runs(query);
          runs.begin(ranges.starts(), ranges.ends(), from + start, from + end);
          for (int count = runs.next(); count > 0; count = runs.next()) {
            query.checkCancelled();
            query.counters().touch(count);
            System.arraycopy(runs.owners(), 0, owners, 0, count);
            System.arraycopy(runs.ordinals(), 0, ordinals, 0, count);
            for (Test test : tests) {
              count = test.keep(owners, ordinals, count);
            }
            sink.accept(owners, ordinals, count);
          }
        });
  }

  /** Keeps the pairs in which one value is not greater than another. */
  private static int keep(
      long[] lesser, int[] ofLesser, long[] greater, int[] ofGreater, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int one = ofLesser[i];
      int other = ofGreater[i];
      ofLesser[kept] = one;
      ofGreater[kept] = other;
      kept += 1 + (int) Masks.less(greater[other], lesser[one]);
    }
    return kept;
  }

  private static int keepUnequal(int[] ones, int[] ofOne, int[] others, int[] ofOther, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int one = ofOne[i];
      int other = ofOther[i];
      ofOne[kept] = one;
      ofOther[kept] = other;
      kept += -(ones[one] ^ others[other]) >>> 31;
    }
    return kept;
  }
}
