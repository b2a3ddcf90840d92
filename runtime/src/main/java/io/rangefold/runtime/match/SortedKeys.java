package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Ranges;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.relation.RadixPartitioner;
import io.rangefold.runtime.tuning.Threshold;
import org.jspecify.annotations.Nullable;

/**
 * The members on an axis's key side in their {@link KeyOrder}, among which those of the other side
 * find their ranges. It is searched once, which frees the keys unless they are shared.
 */
final class SortedKeys {

  private static final int SAMPLED_NEIGHBOURS = 64;

  private final Query query;
  private final Members members;
  private final Axis axis;
  private final Reservation memory;
  private final Reservation scratch;
  private final KeyOrder sorted;
  private final int probes;
  private final SearchedKeys searched;
  private final @Nullable SharedSearches shared;

  SortedKeys(Query query, Members members, Axis axis, Reservation memory) {
    this(query, members, axis, null, memory);
  }

  /** Takes the sort and the searches from those that are shared, if any are given. */
  SortedKeys(
      Query query,
      Members members,
      Axis axis,
      @Nullable SharedSearches shared,
      Reservation memory) {
    this.query = query;
    this.members = members;
    this.axis = axis;
    this.shared = shared;
    this.memory = memory;
    scratch = memory.child();
    probes = members.rows(axis.keySide().other());
    searched =
        shared != null
            ? shared.sort(members, axis)
            : new SearchedKeys(query, sort(), probes, scratch);
    sorted = searched.order();
  }

  private KeyOrder sort() {
    Side side = axis.keySide();
    return KeyOrder.of(
        query,
        axis.keys(),
        members.clusters(side),
        members.rows(side),
        members.clusterCount(),
        memory);
  }

  /**
   * The matches as a layer. Many probe rows are first partitioned by where their search will land,
   * so that the search, and whatever later reads their ranges, works within the cache.
   */
  Layer layer() {
    Layer layer = keyed(null).layer();
    freeKeys();
    return layer;
  }

  /** The same layer with its keys, and with the places among them of any pivots. */
  KeyedLayer keyed(long @Nullable [] pivots) {
    int[] clusters = members.clusters(axis.keySide().other());
    long[] limits = pivots != null ? pivots : axis.lows() != null ? axis.lows() : axis.highs();
    RadixPartitioner scatter =
        limits != null
                && sorted.size() > query.threshold(Threshold.CACHED_SORTED_KEYS)
                && probes > sorted.size() / query.threshold(Threshold.KEYS_PER_PARTITIONED_PROBE)
                && !landTogether(clusters, limits)
            ? part(clusters, limits)
            : null;
    query
        .counters()
        .note(
            scatter != null ? "ranges: sorted keys, searched by partition" : "ranges: sorted keys");
    return search(scatter, pivots);
  }

  private void freeKeys() {
    if (!sorted.arrangement().equals(Arrangement.NONE)) {
      memory.free(sorted.keys());
    }
  }

  /** Whether most probe rows land where the row before them did, as in a time series. */
  private boolean landTogether(int @Nullable [] clusters, long[] limits) {
    Segments segments = sorted.segments();
    int together = 0;
    for (int sample = 0; sample < SAMPLED_NEIGHBOURS; sample++) {
      int row = Segments.sampled(sample, probes - 1);
      int step = segments.of(clusters, limits, row + 1) - segments.of(clusters, limits, row);
      together += Math.abs(step) <= 1 ? 1 : 0;
    }
    return together >= SAMPLED_NEIGHBOURS * 7 / 8;
  }

  private RadixPartitioner part(int @Nullable [] clusters, long[] limits) {
    Segments segments = sorted.segments();
    int last = segments.count() - 1;
    int shift = Math.max(0, MinMax.bitsOf(last) - query.threshold(Threshold.BUCKET_BITS));
    RadixPartitioner.Buckets buckets =
        (from, to, target) -> {
          segments.write(clusters, limits, from, to - from, target, from);
          if (clusters != null) {
            toParts(from, to, shift, target);
          }
        };
    return new RadixPartitioner(query, probes, (last >>> shift) + 1, buckets, memory);
  }

  private static void toParts(int from, int to, int shift, int[] segments) {
    for (int row = from; row < to; row++) {
      segments[row] = (segments[row] & ~(segments[row] >> 31)) >>> shift;
    }
  }

  private KeyedLayer search(@Nullable RadixPartitioner scatter, long @Nullable [] pivots) {
    int[] own = members.clusters(axis.keySide().other());
    int[] clusters = own == null || scatter == null ? own : scatter.apply(own, scratch);
    int[] firsts = edges(clusters, axis.lows(), scatter, false);
    int[] ends = edges(clusters, axis.highs(), scatter, true);
    int[] splits = pivots == null ? null : edges(clusters, pivots, scatter, false);
    scratch.close();
    Layer layer =
        new Layer(
            axis.keySide(),
            sorted.arrangement(),
            scatter == null ? Arrangement.NONE : Arrangement.of(scatter, memory),
            Ranges.of(query, firsts, ends, probes, sorted.size()),
            memory);
    return new KeyedLayer(layer, sorted.keys(), splits);
  }

  private int[] edges(
      int @Nullable [] clusters,
      long @Nullable [] limits,
      @Nullable RadixPartitioner scatter,
      boolean upper) {
    if (scatter == null && shared != null) {
      return shared.edges(searched, members, axis.keySide().other(), limits, upper);
    }
    long[] bounds = scatter == null || limits == null ? limits : scatter.apply(limits, scratch);
    int[] edges = searched.edges(clusters, bounds, upper, memory);
    if (bounds != null) {
      scratch.free(bounds);
    }
    return edges;
  }
}
