package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.Masks;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Covers a match with {@link KeyedLayer}s, whatever it bounds.
 *
 * <p>The right side is sorted by the key, and any bounds on that key give each left row its range.
 * The other tests refine that layer as they do any other, which keeps the order within ranges.
 * NULL, NaN and each infinity have layers of their own, since their differences are out of order.
 *
 * <p>Like {@link Matcher#cheapestCover}, it leaves some pairs for the caller to refuse.
 */
public final class KeyedCover {
  private final Query query;
  private final Matcher matcher;
  private final long @Nullable [] pivots;
  private final Cover cover = new Cover();

  /** The sorted layer that the latest was made from, and its keys by row. */
  private @Nullable KeyedLayer root;

  private long @Nullable [] keys;

  /**
   * A one-word key of the right side.
   *
   * @param values as integers in their order
   * @param dimension the dimension that has this very key, or -1
   */
  public record Key(Column values, boolean floating, int dimension) {}

  private KeyedCover(Query query, Matcher matcher, long @Nullable [] pivots) {
    this.query = query;
    this.matcher = matcher;
    this.pivots = pivots;
  }

  /**
   * By the key of a dimension on the right side. If there is one more, with a single bound, it is
   * left {@linkplain Cover#untested untested} unless many keys tie: a walk can skip by it.
   */
  public static KeyedCover ofDimension(Query query, Matcher matcher, int dimension) {
    KeyedCover all = new KeyedCover(query, matcher, null);
    all.cover.then(matcher.regions(), region -> all.add(region, dimension));
    return all;
  }

  /**
   * For any match.
   *
   * @param pivots one for each left row, if the layers are to have splits
   */
  public static KeyedCover of(Query query, Matcher matcher, Key key, long @Nullable [] pivots) {
    KeyedCover all = new KeyedCover(query, matcher, pivots);
    all.cover.then(matcher.regions(), region -> all.add(region, key));
    return all;
  }

  public Cover cover() {
    return cover;
  }

  /** The cover's latest layer, with its keys. */
  public KeyedLayer keyed(Layer layer) {
    KeyedLayer sorted = requireNonNull(root);
    long[] byRow = keys;
    if (byRow == null) {
      return new KeyedLayer(layer, null, null);
    }
    boolean sameOrder = layer.order().equals(sorted.layer().order());
    if (sameOrder && layer.probes().equals(sorted.layer().probes())) {
      return new KeyedLayer(layer, sorted.keys(), sorted.splits());
    }
    long[] own = sameOrder ? requireNonNull(sorted.keys()) : arrange(layer, Side.RIGHT, byRow);
    return new KeyedLayer(layer, own, pivots == null ? null : splits(layer, own, pivots));
  }

  private void add(Matcher.Region region, int dimension) {
    List<Axis> others = new ArrayList<>(region.axes());
    KeyedLayer sorted = sort(region.members(), others.remove(dimension), true);
    if (others.size() == 1
        && others.get(0).isOneSided()
        && !sorted.mayTieBeyond(query, query.threshold(Threshold.SKIPPED_PEER_ROWS))) {
      refine(region.members(), sorted, List.of(), others);
    } else {
      refine(region.members(), sorted, others, List.of());
    }
  }

  private void add(Matcher.Region region, Key key) {
    List<Axis> others = new ArrayList<>(region.axes());
    long[] words = key.values().words();
    Axis axis =
        key.dimension < 0 ? new Axis(Side.RIGHT, words, null, null) : others.remove(key.dimension);
    Members present = region.members().without(Side.RIGHT, key.values().nulls());
    List<KeyRange> spans =
        key.floating ? RoundedLimit.spansOf(words, present.rows(Side.RIGHT)) : List.of();
    if (!present.equals(region.members())) {
      cover.then(
          List.of(() -> add(only(region.members(), key.values()::isNull), axis, others, false)));
    }
    if (spans.size() <= 1) {
      add(present, axis, others, true);
    } else {
      cover.then(
          spans,
          span -> add(only(present, row -> span.holds(words[row]) != 0), axis, others, true));
    }
  }

  private static Members only(Members members, IntPredicate wanted) {
    boolean[] others = members.memory().flags(members.rows(Side.RIGHT));
    for (int row = 0; row < members.rows(Side.RIGHT); row++) {
      others[row] = !wanted.test(row);
    }
    return members.without(Side.RIGHT, others);
  }

  private void add(Members members, Axis axis, List<Axis> others, boolean hasKeys) {
    refine(members, sort(members, axis, hasKeys), others, List.of());
  }

  private KeyedLayer sort(Members members, Axis axis, boolean hasKeys) {
    KeyedLayer sorted =
        new SortedKeys(query, members, axis, members.memory().child()).keyed(pivots);
    root = sorted;
    keys = hasKeys ? axis.keys() : null;
    return sorted;
  }

  private void refine(Members members, KeyedLayer sorted, List<Axis> tested, List<Axis> untested) {
    CoverBuilder.add(
        members,
        sorted.layer(),
        new Tests(tested, matcher.costlyExclusions()),
        cover,
        (layer, open) ->
            cover.offer(layer, Stream.concat(untested.stream(), open.axes().stream()).toList()));
  }

  private int[] splits(Layer layer, long[] sorted, long[] byRow) {
    Ranges ranges = layer.ranges();
    long[] sought = arrange(layer, Side.LEFT, byRow);
    int[] splits = layer.memory().ints(ranges.count());
    query.parallelRanges(
        ranges.count(),
        (from, to) -> {
          for (int i = from; i < to; i++) {
            splits[i] = firstNotBelow(sorted, ranges.starts()[i], ranges.ends()[i], sought[i]);
          }
        });
    query.counters().touch((long) ranges.count() * MinMax.bitsOf(ranges.span()));
    return splits;
  }

  private static int firstNotBelow(long[] sorted, int start, int end, long value) {
    int low = start;
    for (int high = end; low < high; ) {
      int middle = (low + high) >>> 1;
      int below = (int) Masks.less(sorted[middle], value);
      low += (middle + 1 - low) & below;
      high += (middle - high) & ~below;
    }
    return low;
  }

  private long[] arrange(Layer layer, Side side, long[] words) {
    return layer.arrange(query, side, Column.ofWords(words, null)).words();
  }
}
