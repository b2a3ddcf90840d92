package io.rangefold.runtime.match;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The clusters, sorts and searches that several matches of the same two relations have in common.
 * Windows of an hour, a day and a week before each row need one sort, and four searches and not
 * six.
 *
 * <p>A sort or a search is recognised by the contents of its arrays, which costs a small part of
 * doing it, and does not depend on how its condition was written. The arrays are copied, since
 * their owners recycle them.
 */
public final class SharedSearches {
  /** A sort's copies, order and directory, or two searches' copies and results. */
  private static final int BYTES_PER_ROW = 40;

  private final Query query;

  private final Reservation memory;
  private final Map<List<?>, Members> members = new HashMap<>();
  private final Map<Sort, SearchedKeys> sorts = new HashMap<>();
  private final Map<Search, int[]> searches = new HashMap<>();
  private final Sides<List<long[]>> keyCopies = Sides.of(side -> new ArrayList<>());
  private final Sides<List<int[]>> clusterCopies = Sides.of(side -> new ArrayList<>());

  @SuppressWarnings("ArrayRecordComponent") // Equal contents have one copy.
  private record Sort(Side side, long[] keys, int @Nullable [] clusters, int clusterCount) {}

  @SuppressWarnings("ArrayRecordComponent") // Likewise.
  private record Search(
      SearchedKeys keys, int @Nullable [] clusters, long @Nullable [] limits, boolean upper) {}

  /** Holds all that it is given until the memory is closed. */
  public SharedSearches(Query query, Reservation memory) {
    this.query = query;
    this.memory = memory;
  }

  /** The number of ordinals in a layer's order, if it is shared, and else those in its ranges. */
  public int ordinals(Layer layer) {
    return sorts.keySet().stream()
        .filter(sort -> sort.side == layer.ordered())
        .map(sort -> requireNonNull(sorts.get(sort)).order())
        .filter(order -> order.arrangement().equals(layer.order()))
        .mapToInt(KeyOrder::size)
        .reduce(layer.ranges().end(), Math::max);
  }

  /** Whether a layer consists of a shared order and two shared searches. */
  public boolean holds(Layer layer) {
    return searches.containsValue(layer.ranges().starts())
        && searches.containsValue(layer.ranges().ends());
  }

  /** Whether memory can be spared for keeping one more sort and its searches. */
  boolean hasRoom(Members among) {
    long rows = (long) among.rows(Side.LEFT) + among.rows(Side.RIGHT);
    return hasRoom(BYTES_PER_ROW * rows);
  }

  /** Whether so much more may be held in the same memory, just to save time. */
  public boolean hasRoom(long bytes) {
    return memory.bytes() + bytes <= query.grant().offer(Share.OPTIONAL);
  }

  /**
   * The rows that the equalities and guards of a match leave, which are kept while room is left.
   */
  Members members(Match match, Function<Reservation, Members> finder, Reservation own) {
    List<?> key = List.of(match.equalities(), match.guards());
    Members found =
        members.containsKey(key) || hasRoom(0)
            ? members.computeIfAbsent(key, absent -> finder.apply(memory))
            : finder.apply(own);
    return found.sharing(this, own);
  }

  SearchedKeys sort(Members members, Axis axis) {
    Side side = axis.keySide();
    Sort sort =
        new Sort(
            side,
            copy(members, side, axis.keys()),
            clusters(members, side),
            members.clusterCount());
    if (sorts.containsKey(sort)) {
      query.counters().note("shared sort");
    }
    return sorts.computeIfAbsent(
        sort,
        key -> {
          KeyOrder order =
              KeyOrder.of(
                  query, key.keys, key.clusters, members.rows(side), key.clusterCount, memory);
          return new SearchedKeys(query, order, members.rows(side.other()), memory);
        });
  }

  /** The {@link SearchedKeys#edges} of the members on one side, which nobody may change. */
  int[] edges(
      SearchedKeys keys, Members members, Side side, long @Nullable [] limits, boolean upper) {
    Search search =
        new Search(
            keys,
            clusters(members, side),
            limits == null ? null : copy(members, side, limits),
            upper);
    if (searches.containsKey(search)) {
      query.counters().note("shared search");
    }
    return searches.computeIfAbsent(
        search, key -> keys.edges(key.clusters, key.limits, upper, memory));
  }

  private long[] copy(Members members, Side side, long[] words) {
    int rows = members.rows(side);
    for (long[] known : keyCopies.get(side)) {
      if (Arrays.equals(known, 0, rows, words, 0, rows)) {
        return known;
      }
    }
    long[] copy = Arrangement.NONE.copy(query, words, rows, memory);
    keyCopies.get(side).add(copy);
    return copy;
  }

  private int @Nullable [] clusters(Members members, Side side) {
    int[] clusters = members.clusters(side);
    if (clusters == null) {
      return null;
    }
    int rows = members.rows(side);
    for (int[] known : clusterCopies.get(side)) {
      if (Arrays.equals(known, 0, rows, clusters, 0, rows)) {
        return known;
      }
    }
    int[] copy = memory.ints(rows);
    System.arraycopy(clusters, 0, copy, 0, rows);
    clusterCopies.get(side).add(copy);
    return copy;
  }
}
