package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeSets;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.relation.RadixPartitioner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All the pairs of a fold as one sequence of folded rows, in which each group of kept rows has a
 * set of signed ranges. The sequence is that of each layer in turn.
 *
 * @param owners for each set that is not empty, a kept row of its group that has a pair
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record GroupRanges(int[] sequence, int length, RangeSets sets, int[] owners) {
  private static final int STRETCH_BITS = 9;
  private static final RangeSets.Shape ONE_RANGE = new RangeSets.Shape(false, false, 1);

  /**
   * Numbers the sets in the way that is cheapest to ask. Where each group is one range of one
   * layer, that is roughly by its start, so that neighbours read the same stretch of the sequence.
   *
   * @param groups the groups of the kept rows, or null if each row is its own
   */
  static GroupRanges of(FoldPairs pairs, @Nullable Labels groups, Reservation memory) {
    Reservation own = memory.child();
    List<LayerRanges> layers = layers(pairs, own);
    if (groups == null && layers.size() == 1 && !layers.get(0).subtracts) {
      return byStart(pairs.kept().query, layers.get(0), own);
    }
    GroupRanges ranges =
        join(pairs.kept(), layers, groups, memory.zeroedInts(count(pairs.kept(), groups)), memory);
    own.close();
    return ranges;
  }

  /** Numbers the sets as the groups are, and writes the owners of those that have a pair. */
  static GroupRanges byGroup(
      FoldPairs pairs, @Nullable Labels groups, int[] owners, Reservation memory) {
    try (Reservation scratch = memory.child()) {
      return join(pairs.kept(), layers(pairs, scratch), groups, owners, memory);
    }
  }

  private static GroupRanges byStart(Query query, LayerRanges layer, Reservation memory) {
    int shift = Math.max(0, MinMax.bitsOf(layer.length) - STRETCH_BITS);
    RadixPartitioner.Buckets stretches =
        (from, to, buckets) -> {
          for (int range = from; range < to; range++) {
            buckets[range] = layer.starts[range] >>> shift;
          }
        };
    RadixPartitioner scatter =
        new RadixPartitioner(query, layer.count, (layer.length >>> shift) + 1, stretches, memory);
    RangeSets sets =
        new RangeSets(
            layer.count,
            null,
            scatter.apply(layer.starts, memory),
            scatter.apply(layer.ends, memory),
            ONE_RANGE);
    return new GroupRanges(layer.sequence, layer.length, sets, scatter.apply(layer.kept, memory));
  }

  private static List<LayerRanges> layers(FoldPairs pairs, Reservation memory) {
    KeptPiece kept = pairs.kept();
    List<LayerRanges> layers = new ArrayList<>();
    pairs.forEachLayer(
        layer -> layers.add(new LayerRanges(kept.query, layer, kept.plan.folded(), memory)));
    return layers;
  }

  private static int count(KeptPiece kept, @Nullable Labels groups) {
    return groups == null ? kept.rows.rows() : groups.count();
  }

  private static GroupRanges join(
      KeptPiece kept,
      List<LayerRanges> layers,
      @Nullable Labels groups,
      int[] owners,
      Reservation memory) {
    int length = Math.toIntExact(layers.stream().mapToLong(layer -> layer.length).sum());
    int[] sequence = memory.ints(length);
    for (LayerRanges layer : layers) {
      kept.query.checkCancelled();
      label(layer, groups, owners);
    }
    RangeSets sets = makeRoom(layers, count(kept, groups), groups != null, memory);
    int base = 0;
    for (LayerRanges layer : layers) {
      System.arraycopy(layer.sequence, 0, sequence, base, layer.length);
      place(kept.query, layer, base, sets);
      base += layer.length;
    }
    return new GroupRanges(sequence, length, sets, owners);
  }

  /** Replaces the kept row of each range by its group. */
  private static void label(LayerRanges layer, @Nullable Labels groups, int[] owners) {
    for (int range = 0; range < layer.count; range++) {
      int row = layer.kept[range];
      layer.kept[range] = groups == null ? row : groups.of()[row];
      owners[layer.kept[range]] = row;
    }
  }

  /** Makes room for each group's ranges. Its first is at their end, until they are placed. */
  private static RangeSets makeRoom(
      List<LayerRanges> layers, int count, boolean repeats, Reservation memory) {
    int[] firsts = memory.zeroedInts(count + 1);
    for (LayerRanges layer : layers) {
      for (int range = 0; range < layer.count; range++) {
        firsts[layer.kept[range]]++;
      }
    }
    int most = Arrays.stream(firsts, 0, count).max().orElse(0);
    boolean subtracts = layers.stream().anyMatch(layer -> layer.subtracts);
    for (int set = 0; set < count; set++) {
      firsts[set + 1] = Math.addExact(firsts[set + 1], firsts[set]);
    }
    return new RangeSets(
        count,
        firsts,
        memory.ints(firsts[count]),
        memory.ints(firsts[count]),
        new RangeSets.Shape(subtracts, repeats, most));
  }

  private static void place(Query query, LayerRanges layer, int base, RangeSets sets) {
    query.checkCancelled();
    int[] firsts = Objects.requireNonNull(sets.firsts());
    for (int range = 0; range < layer.count; range++) {
      int place = --firsts[layer.kept[range]];
      sets.starts()[place] = base + layer.starts[range];
      sets.ends()[place] = base + layer.ends[range];
    }
    query.counters().touch((long) layer.length + layer.count);
  }
}
