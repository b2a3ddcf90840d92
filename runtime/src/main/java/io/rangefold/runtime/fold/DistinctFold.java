package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Trait;
import io.rangefold.runtime.distinct.DistinctAggregation;
import io.rangefold.runtime.distinct.Targets;
import io.rangefold.runtime.match.Conjunction;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates with DISTINCT. Parts of the folded side have no value in common, so their states
 * merge. If one value fills several parts, a group takes it from the first in which it has a pair.
 */
public record DistinctFold() implements HolisticFold {
  /** A row's range or box, its place in a sort, and its part of the union. */
  private static final int BOX_BYTES = 24;

  /** The same if the condition needs a plane, for each alternative, and a point's places there. */
  private static final int PLANE_BYTES = 56;

  @Override
  public WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept) {
    long structure =
        fold.partials().stream()
            .filter(partial -> equals(partial.holistic()) && !partial.function().is(Trait.COUNTS))
            .mapToLong(partial -> RangeFold.bytesPerOrdinal(partial.function(), true))
            .max()
            .orElse(0);
    int boxes =
        isOneLayer(fold) && structure == 0 ? BOX_BYTES : PLANE_BYTES * (1 + fold.branches().size());
    WorkingSet work = WorkingSet.DISTINCT_KEYS.plus(boxes + structure);
    return side == kept ? WorkingSet.of(work.bytesPerRow()) : work;
  }

  static boolean isAllThatIsHolisticIn(FoldPlan.Fold fold) {
    return fold.partials().stream()
        .allMatch(partial -> partial.merges() || partial.holistic() instanceof DistinctFold);
  }

  static boolean isOneLayer(FoldPlan.Fold fold) {
    return fold.branches().size() == 1
        && Stream.of(Side.values()).anyMatch(fold.branches().get(0)::isOneLayerOrderedOn);
  }

  @Override
  public void fold(HolisticInput input) {
    List<HolisticInput.Part> parts = input.parts();
    boolean[] taken = input.memory().flags(parts.size() > 1 ? input.kept().rows.rows() : 1);

    for (int i = 0; i < parts.size(); i++) {
      HolisticInput.Part part = parts.get(i);
      boolean oneValue =
          part.continuesValue() || (i + 1 < parts.size() && parts.get(i + 1).continuesValue());
      if (!part.continuesValue()) {
        Arrays.fill(taken, false);
      }
      part.visit(
          pairs -> {
            try (Reservation own = input.memory().child()) {
              if (!input.kept().isSlice()) {
                fold(input, pairs, slots(input, pairs, oneValue ? taken : null, own), own);
              } else if (!taken[0]) {
                taken[0] = foldSlices(input, pairs, input.sliceOwner(), own);
              }
            }
          });
    }
  }

  /** Folds the one group of several slices into a slot, and says whether it had a pair. */
  private static boolean foldSlices(
      HolisticInput input, FoldPairs pairs, int slot, Reservation memory) {
    boolean[] paired = input.kept().pairedRows(input.fold(), pairs.folded());
    boolean any = targets(input, pairs, memory).addOnce(paired, slot, memory);
    input.kept().memory.free(paired);
    return any;
  }

  private static Targets targets(HolisticInput input, FoldPairs pairs, Reservation memory) {
    List<Targets.Target> functions =
        input.targets().stream()
            .map(target -> new Targets.Target(target.partial().function(), target.slots()))
            .toList();
    Labels values = pairs.labels(input.targets().get(0).partial().arguments());
    return new Targets(input.query(), functions, input.arguments(pairs), values, memory);
  }

  private static void fold(HolisticInput input, FoldPairs pairs, Labels slots, Reservation memory) {
    Side kept = input.kept().plan.kept();
    Targets targets = targets(input, pairs, memory);
    DistinctAggregation aggregation = new DistinctAggregation(input.query(), targets, memory);
    Layer only = isOneLayer(input.fold()) ? pairs.onlyLayer() : null;
    if (only != null) {
      aggregation.fold(
          only.with(only.ranges(), memory),
          kept,
          slots,
          input.groups() != null || input.parts().size() > 1);
      return;
    }
    List<Conjunction> condition = new ArrayList<>();
    for (Match branch : input.fold().branches()) {
      condition.addAll(Conjunction.of(branch, pairs.matcher(branch, memory), kept));
    }
    aggregation.fold(condition, pairs::forEachLayer, kept, slots);
  }

  /**
   * For each kept row, the row that takes its group's state, which must be one that has a pair.
   *
   * @param taken flags the groups to pass over, and is given those that have a pair
   */
  private static Labels slots(
      HolisticInput input, FoldPairs pairs, boolean @Nullable [] taken, Reservation memory) {
    int rows = input.kept().rows.rows();
    int[] slots = RadixSort.identity(input.query(), rows, memory);
    Labels groups = input.groups();
    if (groups == null && taken == null) {
      return new Labels(slots, rows);
    }
    int[] groupOf = groups == null ? slots : groups.of();
    boolean[] matched = memory.flags(rows);
    pairs.forEachLayer(layer -> layer.markMatched(input.kept().plan.kept(), matched));
    int[] slotOfGroup = memory.ints(rows);
    Arrays.fill(slotOfGroup, -1);
    for (int row = 0; row < rows; row++) {
      int group = groupOf[row];
      if (matched[row] && slotOfGroup[group] < 0 && (taken == null || !taken[group])) {
        slotOfGroup[group] = row;
      }
    }
    for (int row = 0; row < rows; row++) {
      int group = groupOf[row];
      slots[row] = slotOfGroup[group];
      if (taken != null) {
        taken[group] |= matched[row];
      }
    }
    memory.free(slotOfGroup);
    return new Labels(slots, rows);
  }
}
