package io.rangefold.runtime.fold;

import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.range.RangeSelection;
import io.rangefold.runtime.spill.WorkingSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Quantiles of a value of the folded side. The layers become {@link GroupRanges}, from which one
 * {@link RangeSelection} answers all the quantiles of that value.
 *
 * <p>Where the folded side spills, its parts are ranges of values. One pass counts each group's
 * values, and a second finds each wanted index in the part that holds it. A group that is itself
 * cut into slices is left to {@link WeightedQuantiles}.
 */
public record QuantileFold(QuantileCall call) implements HolisticFold {
  /** The keys of the values, their sort and their ranks. */
  private static final int BYTES_PER_VALUE = 52;

  /** A position's row, in its layer and in the sequence, its code twice, and the matrix. */
  private static final int BYTES_PER_POSITION = 28;

  private static final int BYTES_PER_RANGE = 24;
  private static final int BYTES_PER_GROUP = 32;

  /** A fraction, and the index, row and value of two selections. */
  private static final int BYTES_PER_QUANTILE = 64;

  /** In how many layers of a range tree a row has a pair, about. */
  private static final int TREE_LAYERS = 10;

  @Override
  public List<Integer> sharedColumns() {
    return call.shift() == null ? List.of() : call.shift().columns();
  }

  @Override
  public WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept) {
    long copies = fold.branches().stream().mapToLong(match -> copies(match, kept)).sum();
    if (side != kept) {
      return WorkingSet.of(BYTES_PER_VALUE + copies * BYTES_PER_POSITION);
    }
    long results = fold.partials().stream().mapToLong(QuantileFold::resultBytes).sum();
    return WorkingSet.of(BYTES_PER_GROUP + copies * BYTES_PER_RANGE + results);
  }

  private static long resultBytes(FoldPlan.Partial partial) {
    if (partial.holistic() instanceof QuantileFold folded) {
      return (1L + folded.call.length()) * BYTES_PER_QUANTILE;
    }
    return partial.holistic() instanceof KeptQuantileFold kept
        ? (long) kept.call().length() * BYTES_PER_QUANTILE
        : 0;
  }

  /** How many positions a folded row may have, and how many ranges a kept row. */
  private static long copies(Match match, Side kept) {
    int dimensions = match.dimensions().size();
    return dimensions > 1
        ? (long) Math.pow(TREE_LAYERS, dimensions - 1)
        : match.isOneLayerOrderedOn(kept.other()) ? 1 : 2;
  }

  @Override
  public void fold(HolisticInput input) {
    if (input.kept().isSlice()) {
      foldSlices(input);
    } else if (input.parts().size() == 1) {
      input.parts().get(0).visit(pairs -> foldWhole(input, pairs));
    } else {
      foldParts(input);
    }
  }

  private static void foldWhole(HolisticInput input, FoldPairs pairs) {
    GroupRanges ranges = GroupRanges.of(pairs, input.groups(), input.memory());
    RangeSelection selection = selection(input, pairs, ranges, input.memory());
    List<QuantileResults> results =
        results(input, ranges.sets().count(), selection.sizes(), ranges.owners());
    selection.select(QuantileResults.wanted(results));
    for (int i = 0; i < results.size(); i++) {
      results.get(i).write(input.arguments(pairs), input.targets().get(i).slots());
    }
  }

  private static void foldParts(HolisticInput input) {
    int[] owners = input.memory().zeroedInts(input.groupCount());
    long[] sizes = sizes(input, input.groups(), input.groupCount(), owners);
    SpilledSelections selections =
        new SpilledSelections(
            results(input, input.groupCount(), sizes, owners),
            input.types(),
            input.groupCount(),
            input.memory());
    for (HolisticInput.Part part : input.parts()) {
      part.visit(
          pairs -> {
            RangeSelection selection = byGroup(input, pairs, input.groups(), owners);
            selection.select(selections.wanted());
            selections.keep(input.arguments(pairs));
            selections.advance(selection.sizes());
          });
    }
    selections.write(input.targets());
  }

  private static void foldSlices(HolisticInput input) {
    List<WeightedQuantiles.Part> parts = new ArrayList<>();
    for (HolisticInput.Part part : input.parts()) {
      parts.add(
          action ->
              part.visit(pairs -> action.accept(input.arguments(pairs), weights(input, pairs))));
    }
    new WeightedQuantiles(input, input.types(), parts).fold(input.targets(), calls(input));
  }

  /** The number of pairs of each folded row, in all the slices of a group. */
  private static long[] weights(HolisticInput input, FoldPairs pairs) {
    long[] weights = pairs.memory().zeroedLongs(pairs.folded().rows());
    Side folded = input.kept().plan.folded();
    input
        .kept()
        .forEachLayerOfSlices(
            input.fold(), pairs.folded(), layer -> layer.countMatches(folded, weights));
    return weights;
  }

  /** The number of values of each of so many groups, in all the parts. */
  static long[] sizes(HolisticInput input, @Nullable Labels groups, int count, int[] owners) {
    long[] sizes = input.memory().zeroedLongs(count);
    for (HolisticInput.Part part : input.parts()) {
      part.visit(pairs -> add(byGroup(input, pairs, groups, owners).sizes(), count, sizes));
    }
    return sizes;
  }

  /** The selection from some pairs whose sets are numbered as the groups are. */
  static RangeSelection byGroup(
      HolisticInput input, FoldPairs pairs, @Nullable Labels groups, int[] owners) {
    GroupRanges ranges = GroupRanges.byGroup(pairs, groups, owners, pairs.memory());
    return selection(input, pairs, ranges, pairs.memory());
  }

  static void add(long[] terms, int count, long[] totals) {
    for (int i = 0; i < count; i++) {
      totals[i] += terms[i];
    }
  }

  private static RangeSelection selection(
      HolisticInput input, FoldPairs pairs, GroupRanges ranges, Reservation memory) {
    return new RangeSelection(
        input.query(),
        input.arguments(pairs),
        input.types(),
        ranges.sequence(),
        ranges.length(),
        ranges.sets(),
        memory);
  }

  private static List<QuantileResults> results(
      HolisticInput input, int groups, long[] sizes, int[] owners) {
    return calls(input).stream()
        .map(call -> new QuantileResults(input, call, groups, sizes, owners))
        .toList();
  }

  private static List<QuantileCall> calls(HolisticInput input) {
    return input.targets().stream()
        .map(target -> ((QuantileFold) target.partial().requireHolistic()).call)
        .toList();
  }
}
