package io.rangefold.runtime.match;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.MinMax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Covers a match with {@link KeyedLayer}s, whatever it bounds.
 *
 * <p>Bounds on the key itself give each left row its range. Bounds on a value that proves to rise
 * with the key, such as the key plus an hour, narrow that range. One more axis takes a {@link
 * RangeTree}, whose levels keep the order of its first. NULL, NaN and each infinity have layers of
 * their own, since their differences are out of order.
 */
public final class KeyedLayers {
  private final Query query;
  private final Reservation memory;
  private final long @Nullable [] pivots;
  private final List<Supplier<KeyedLayer>> layers = new ArrayList<>();

  /**
   * A one-word key of the right side.
   *
   * @param values as integers in their order
   * @param dimension the dimension that has this very key, or -1
   */
  public record Key(Column values, boolean floating, int dimension) {}

  private KeyedLayers(Query query, long @Nullable [] pivots, Reservation memory) {
    this.query = query;
    this.pivots = pivots;
    this.memory = memory;
  }

  /** The layers of a match that has one dimension, with its key on the right, by that key. */
  public static List<Supplier<KeyedLayer>> ofDimension(
      Query query, Matcher matcher, Reservation memory) {
    KeyedLayers all = new KeyedLayers(query, null, memory);
    for (Matcher.Region region : matcher.regions()) {
      all.layers.add(() -> all.sorted(region.members(), region.axes().get(0)));
    }
    return all.layers;
  }

  /**
   * The layers of any match, or null if it has several axes that do not follow the key.
   *
   * @param pivots one for each left row, if the layers are to have splits
   */
  public static @Nullable List<Supplier<KeyedLayer>> of(
      Query query, Matcher matcher, Key key, long @Nullable [] pivots, Reservation memory) {
    KeyedLayers all = new KeyedLayers(query, pivots, memory);
    return matcher.regions().stream().allMatch(region -> all.add(region, key)) ? all.layers : null;
  }

  private boolean add(Matcher.Region region, Key key) {
    List<Axis> axes = new ArrayList<>(region.axes());
    long[] keys = key.values().words();
    Axis x =
        key.dimension < 0 ? new Axis(Side.RIGHT, keys, null, null) : axes.remove(key.dimension);
    List<Axis> others = axes.stream().flatMap(KeyedLayers::keyedOnRight).toList();
    boolean[] nulls = key.values().nulls();
    Members present = region.members().without(Side.RIGHT, nulls);
    List<KeyRange> spans =
        key.floating ? RoundedLimit.spansOf(keys, present.rows(Side.RIGHT)) : List.of();
    List<Members> parts =
        spans.size() <= 1
            ? List.of(present)
            : spans.stream().map(span -> only(present, row -> span.holds(keys[row]) != 0)).toList();
    return parts.stream().allMatch(part -> add(part, x, others, true))
        && (present.equals(region.members())
            || add(only(region.members(), key.values()::isNull), x, others, false));
  }

  private static Stream<Axis> keyedOnRight(Axis axis) {
    return axis.keySide() == Side.RIGHT
        ? Stream.of(axis)
        : axis.halves().stream().map(half -> half.keyedOn(Side.RIGHT));
  }

  private Members only(Members members, IntPredicate wanted) {
    boolean[] others = memory.flags(members.rows(Side.RIGHT));
    for (int row = 0; row < members.rows(Side.RIGHT); row++) {
      others[row] = !wanted.test(row);
    }
    return members.without(Side.RIGHT, others);
  }

  private boolean add(Members members, Axis x, List<Axis> others, boolean hasKeys) {
    List<Axis> rising = rising(members, x, others);
    List<Axis> apart = others.stream().filter(axis -> !rising.contains(axis)).toList();
    if (apart.size() > 1) {
      return false;
    }
    List<Supplier<KeyedLayer>> own =
        apart.isEmpty()
            ? List.of(() -> sorted(members, x))
            : RangeTree.layers(members, x, apart.get(0), memory).stream()
                .<Supplier<KeyedLayer>>map(level -> () -> keyed(level.get(), x))
                .toList();
    for (Supplier<KeyedLayer> next : own) {
      layers.add(
          () -> {
            KeyedLayer whole = next.get();
            Layer layer = whole.layer();
            for (Axis axis : rising) {
              layer = narrowed(layer, axis);
            }
            return new KeyedLayer(layer, hasKeys ? whole.keys() : null, whole.splits());
          });
    }
    return true;
  }

  /** Those axes whose keys never fall within a cluster that is in the order of another. */
  private List<Axis> rising(Members members, Axis x, List<Axis> axes) {
    if (axes.isEmpty()) {
      return axes;
    }
    try (Reservation scratch = memory.child()) {
      int clusters = members.clusterCount();
      int rows = members.rows(Side.RIGHT);
      KeyOrder order =
          KeyOrder.of(query, x.keys(), members.clusters(Side.RIGHT), rows, clusters, scratch);
      return axes.stream()
          .filter(
              axis ->
                  rises(order.arrangement().copy(query, axis.keys(), order.size(), scratch), order))
          .toList();
    }
  }

  private static boolean rises(long[] values, KeyOrder order) {
    for (int cluster = 0; cluster < order.segments().clusters(); cluster++) {
      for (int i = order.start(cluster) + 1, end = order.start(cluster + 1); i < end; i++) {
        if (values[i] < values[i - 1]) {
          return false;
        }
      }
    }
    return true;
  }

  private KeyedLayer sorted(Members members, Axis x) {
    return new SortedKeys(query, members, x, memory.child()).keyed(pivots);
  }

  private KeyedLayer keyed(Layer layer, Axis x) {
    long[] keys = arrange(layer, Side.RIGHT, x.keys());
    return new KeyedLayer(layer, keys, pivots == null ? null : search(layer, keys, pivots, false));
  }

  private Layer narrowed(Layer layer, Axis axis) {
    Ranges wide = layer.ranges();
    long[] keys = arrange(layer, Side.RIGHT, axis.keys());
    int[] starts = axis.lows() == null ? wide.starts() : search(layer, keys, axis.lows(), false);
    int[] ends = axis.highs() == null ? wide.ends() : search(layer, keys, axis.highs(), true);
    Ranges ranges = Ranges.of(query, starts, ends, wide.count(), Integer.MAX_VALUE);
    return new Layer(Side.RIGHT, layer.order(), layer.probes(), ranges, layer.memory());
  }

  /**
   * The first ordinal of each range whose key is not less than the left row's value or, if {@code
   * after}, is greater. An empty range gives one that keeps it empty.
   */
  private int[] search(Layer layer, long[] keys, long[] values, boolean after) {
    Ranges ranges = layer.ranges();
    long[] sought = arrange(layer, Side.LEFT, values);
    int[] places = layer.memory().ints(ranges.count());
    query.parallelRanges(
        ranges.count(),
        (from, to) -> {
          for (int i = from; i < to; i++) {
            places[i] = search(keys, ranges.starts()[i], ranges.ends()[i], sought[i], after);
          }
        });
    query.counters().touch((long) ranges.count() * MinMax.bitsOf(ranges.span()));
    return places;
  }

  private static int search(long[] keys, int start, int end, long value, boolean after) {
    int low = start;
    for (int high = end; low < high; ) {
      int middle = (low + high) >>> 1;
      if (keys[middle] < value || (after && keys[middle] == value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long[] arrange(Layer layer, Side side, long[] words) {
    return layer.arrange(query, side, Column.ofWords(words, null)).words();
  }
}
