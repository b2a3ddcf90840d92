package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.join.Pieces;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.SharedSearches;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.match.Terms;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A piece of the kept side in memory, which computes the partials of its rows. With one part of the
 * folded side, that is a {@link OnePassFold}. With more, the partials of each are merged into a
 * slot for each kept row. Threads may fold different parts at once.
 */
final class KeptPiece {
  final FoldInputs inputs;
  final Query query;
  final FoldPlan plan;
  final Piece piece;
  final Relation rows;
  final List<Piece> partners;
  final Reservation memory;

  /** The group keys of each row, and a label that the rows of a group share. */
  record Groups(Relation keys, Labels labels) {}

  KeptPiece(FoldInputs inputs, Pieces pieces, Piece piece, Reservation memory) {
    this.inputs = inputs;
    this.piece = piece;
    this.memory = memory;
    query = inputs.query;
    plan = inputs.plan;
    rows = piece.load(memory);
    partners = pieces.partners(plan.kept(), piece);
  }

  /** Where to flag the rows that have a pair, if the join keeps the others too. */
  boolean @Nullable [] matched() {
    return plan.kind().keepsUnmatched(plan.kept()) ? piece.matched() : null;
  }

  /** Which rows share a group, or null if none do. */
  @Nullable Groups groups() {
    if (inputs.keptKeyFacts().stream().anyMatch(ColumnFacts::unique)) {
      return null;
    }
    Supplier<boolean[]> paired =
        () -> {
          boolean[] flags = memory.flags(rows.rows());
          markMatched(plan.kept(), partner -> flags);
          return flags;
        };
    Projection projection = plan.keys().get(plan.kept());
    Relation keys = Terms.evaluate(query, projection, rows, paired, memory);
    Labels labels = Labels.of(query, keys, projection.types(), memory);
    return labels.count() == rows.rows() ? null : new Groups(keys, labels);
  }

  /** The rows' keys and states, the closing of which closes the given memory. */
  Source emit(Partials partials, Column[] foldedKeys, Reservation own) {
    return new MatchedRows(query, plan, rows, partials, foldedKeys, matched(), own);
  }

  /**
   * Folds all of the given parts of the folded side.
   *
   * @param totals one slot each, of further parts whose every row matches every kept row
   * @param groups the groups of the kept rows, if a holistic partial needs them and some share one
   */
  Partials fold(
      List<Piece> parts, List<Slots> totals, @Nullable Labels groups, Reservation result) {
    if (parts.size() == 1 && totals.isEmpty()) {
      return new OnePassFold(this, parts.get(0), groups, result).compute();
    }
    List<Slots> slots = plan.folds().stream().map(fold -> newSlots(fold, result)).toList();
    for (Piece part : parts) {
      try (Reservation scratch = result.child()) {
        Relation folded = part.load(scratch);
        SharedSearches searches = newSearches(scratch.child());
        for (int i = 0; i < slots.size(); i++) {
          try (Reservation own = scratch.child()) {
            merge(
                new FoldPairs(this, plan.folds().get(i), folded, own).sharing(searches),
                slots.get(i));
          }
        }
        slots.forEach(Slots::ownText);
      }
    }
    for (int i = 0; parts.size() > 1 && i < slots.size(); i++) {
      HolisticInput.fold(this, plan.folds().get(i), parts, groups, slots.get(i));
    }
    if (!totals.isEmpty()) {
      Slots sum = new Slots(query, plan.folds().get(0).functions(), 1, result);
      totals.forEach(sum::combine);
      slots.get(0).combine(sum);
    }
    return Partials.of(rows.rows(), slots);
  }

  /** The work that the matches with one relation can share, or null unless there are several. */
  @Nullable SharedSearches newSearches(Reservation target) {
    return FoldStrategy.sharesSearches(plan, query.costs())
        ? new SharedSearches(query, target)
        : null;
  }

  Slots newSlots(Fold fold, Reservation target) {
    query.counters().note("layers merged for each kept row");
    return new Slots(query, fold.functions(), rows.rows(), target);
  }

  void merge(FoldPairs pairs, Slots slots) {
    if (pairs.fold().partials().stream().anyMatch(Partial::merges)) {
      pairs.forEachLayer(layer -> slots.merge(fold(pairs.fold(), layer, pairs.arguments(), null)));
    }
  }

  /** Folds one layer that holds all the pairs of the plan's only fold. */
  Partials foldOnlyLayer(
      Layer layer,
      Relation folded,
      Relation arguments,
      ValueLabels values,
      @Nullable Labels groups) {
    Fold fold = plan.folds().get(0);
    if (!fold.isHolistic()) {
      return fold(fold, layer, arguments, null);
    }
    Slots slots = newSlots(fold, layer.memory());
    FoldPairs pairs =
        new FoldPairs(this, fold, folded, arguments, layer, layer.memory()).sharing(values);
    merge(pairs, slots);
    HolisticInput.fold(pairs, groups, slots);
    return Partials.of(rows.rows(), List.of(slots));
  }

  Partials fold(Fold fold, Layer layer, Relation arguments, @Nullable SharedStructures structures) {
    query.counters().cover(fold.equals(plan.folds().get(0)) ? layer.ranges().width() : 0);
    return new LayerFold(query, fold, layer, plan.folded(), arguments, structures).compute();
  }

  Relation arguments(Fold fold, Relation folded, Reservation target) {
    return Terms.evaluate(query, fold.arguments(), folded, () -> pairedRows(fold, folded), target);
  }

  /**
   * The layer that holds every pair with the folded side ordered, or null if the plan needs more.
   */
  @Nullable Layer onlyForwardLayer(Relation folded, Reservation target) {
    boolean single =
        plan.matches().size() == 1 && inputs.match().isOneLayerOrderedOn(plan.folded());
    return single ? matcher(inputs.match(), folded, null, target).onlyLayer(plan.folded()) : null;
  }

  /** Flags the folded rows that are in a pair of a fold, here or in another slice of the group. */
  boolean[] pairedRows(Fold fold, Relation folded) {
    boolean[] matched = memory.flags(folded.rows());
    forEachLayerOfSlices(fold, folded, layer -> layer.markMatched(plan.folded(), matched));
    return matched;
  }

  /** Passes on the layers of this piece, and those of its group's other slices if it has any. */
  void forEachLayerOfSlices(Fold fold, Relation folded, Consumer<Layer> action) {
    forEachLayer(fold, folded, action);
    for (Piece other : slices().stream().filter(each -> !each.equals(piece)).toList()) {
      try (Reservation scratch = memory.child()) {
        sibling(other, scratch).forEachLayer(fold, folded, action);
      }
    }
  }

  /** See {@link SlicedGroups#of}. */
  List<Piece> slices() {
    return inputs.slices.of(piece);
  }

  /** Whether the piece is only part of a group. */
  boolean isSlice() {
    return !slices().isEmpty();
  }

  /** Loads other kept rows. */
  KeptPiece sibling(Piece other, Reservation target) {
    return new KeptPiece(inputs, inputs.pieces(), other, target);
  }

  /** Flags the rows of one side that are in a pair of the join, in the flags for each partner. */
  void markMatched(Side side, Function<Piece, boolean[]> flags) {
    forEachLayerOfJoin((partner, layer) -> layer.markMatched(side, flags.apply(partner)));
  }

  /** Passes on each partner with each layer of the join's own condition. */
  void forEachLayerOfJoin(BiConsumer<Piece, Layer> action) {
    for (Piece partner : partners) {
      try (Reservation scratch = memory.child()) {
        forEachLayer(
            plan.folds().get(0), partner.load(scratch), layer -> action.accept(partner, layer));
      }
    }
  }

  /** The number of pairs with some folded rows. */
  long countPairs(Relation folded) {
    LongAdder pairs = new LongAdder();
    forEachLayer(plan.folds().get(0), folded, layer -> pairs.add(layer.ranges().width()));
    return pairs.sum();
  }

  void forEachLayer(Fold fold, Relation folded, Consumer<Layer> action) {
    forEachLayer(fold, folded, null, action);
  }

  void forEachLayer(
      Fold fold, Relation folded, @Nullable SharedSearches searches, Consumer<Layer> action) {
    for (Match branch : fold.branches()) {
      try (Reservation scratch = memory.child()) {
        layers(fold, branch, folded, searches, scratch).forEach(action);
      }
    }
  }

  Cover layers(
      Fold fold,
      Match branch,
      Relation folded,
      @Nullable SharedSearches searches,
      Reservation target) {
    if (!branch.mayHavePairs(Sides.of(plan.kept(), rows, folded))) {
      return new Cover();
    }
    Matcher matcher = matcher(branch, folded, searches, target);
    return matcher.exactCover(
        plan.folded(), fold.isHolistic() ? plan.folded() : matcher.smaller(plan.folded()));
  }

  Matcher matcher(
      Match branch, Relation folded, @Nullable SharedSearches searches, Reservation target) {
    Sides<Relation> both = Sides.of(plan.kept(), rows, folded);

    return new Matcher(query, branch, both, inputs.join.clustersOf(branch), searches, target);
  }
}
