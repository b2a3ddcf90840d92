package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeSets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the pairs of a fold as one sequence of folded rows, in which each group of kept rows has a
 * set of signed ranges. The sequence is that of each layer in turn.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record GroupRanges(int[] sequence, int length, RangeSets sets) {
  /**
   * Goes through the layers once.
   *
   * @param groups the groups of the kept rows, or null if each row is its own
   * @param owners where to write, for each group that has a pair, one of its rows that has
   */
  static GroupRanges of(
      FoldPairs pairs, @Nullable Labels groups, int[] owners, Reservation memory) {
    KeptPiece kept = pairs.kept();
    Side folded = kept.plan.folded();
    try (Reservation scratch = memory.child()) {
      List<LayerRanges> layers = new ArrayList<>();
      pairs.forEachLayer(layer -> layers.add(new LayerRanges(kept.query, layer, folded, scratch)));
      int length = Math.toIntExact(layers.stream().mapToLong(layer -> layer.length).sum());
      int[] sequence = memory.ints(length);
      int count = groups == null ? kept.rows.rows() : groups.count();
      boolean oneEach = groups == null && layers.size() == 1 && !layers.get(0).subtracts;
      layers.forEach(layer -> label(layer, groups, owners));
      RangeSets sets =
          oneEach ? single(count, memory) : several(layers, count, groups != null, memory);
      int end = length;
      for (LayerRanges layer : layers) {
        end -= layer.length;
        System.arraycopy(layer.sequence, 0, sequence, end, layer.length);
        place(kept.query, layer, end, sets);
      }
      return new GroupRanges(sequence, length, sets);
    }
  }

  /** Replaces the kept row of each range by its group. */
  private static void label(LayerRanges layer, @Nullable Labels groups, int[] owners) {
    for (int range = 0; range < layer.count; range++) {
      int row = layer.kept[range];
      layer.kept[range] = groups == null ? row : groups.of()[row];
      owners[layer.kept[range]] = row;
    }
  }

  private static RangeSets single(int count, Reservation memory) {
    return new RangeSets(
        count,
        null,
        memory.zeroedInts(count),
        memory.zeroedInts(count),
        new RangeSets.Shape(false, false, 1));
  }

  /** Makes room for each group's ranges. Its first is at their end, until they are placed. */
  private static RangeSets several(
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
    int[] firsts = sets.firsts();
    for (int range = 0; range < layer.count; range++) {
      int place = firsts == null ? layer.kept[range] : --firsts[layer.kept[range]];
      sets.starts()[place] = base + layer.starts[range];
      sets.ends()[place] = base + layer.ends[range];
    }
    query.counters().touch((long) layer.length + layer.count);
  }
}
