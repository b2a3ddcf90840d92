package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link HolisticFold} works on: kept rows that make up whole groups or a slice of one, and
 * all their pairs.
 *
 * @param groups the groups of the kept rows, or null if each row is its own
 * @param sliceOwner if the kept rows are a slice, see {@link SlicedGroups#owner}; otherwise 0
 * @param targets the partials to compute, which have the same arguments
 * @param parts the folded rows: one part if they fit in memory, and otherwise parts in ascending
 *     order of the arguments
 * @param memory closed when the fold returns
 */
public record HolisticInput(
    KeptPiece kept,
    Fold fold,
    @Nullable Labels groups,
    int sliceOwner,
    List<Target> targets,
    List<Part> parts,
    Reservation memory) {

  /** A partial, and its slot for each kept row. */
  record Target(Partial partial, Accumulator slots) {}

  /**
   * Folded rows that fit in memory. No value is in two parts, unless it has too many rows for one.
   *
   * @param continuesValue whether this part and the one before hold only one value, the same
   */
  record Part(boolean continuesValue, Consumer<Consumer<FoldPairs>> visitor) {
    /** Loads the part for as long as an action runs. It may be visited again. */
    void visit(Consumer<FoldPairs> action) {
      visitor.accept(action);
    }
  }

  /** Computes a fold's holistic partials over pairs that are all in memory. */
  static void fold(FoldPairs pairs, @Nullable Labels groups, Slots slots) {
    List<Part> whole = List.of(new Part(false, action -> action.accept(pairs)));
    int owner =
        sliceOwner(pairs.kept(), pairs.fold(), List.of(Piece.of(pairs.folded(), pairs.memory())));
    for (List<Target> targets : targets(owner, pairs.fold(), slots)) {
      try (Reservation scratch = pairs.memory().child()) {
        new HolisticInput(pairs.kept(), pairs.fold(), groups, owner, targets, whole, scratch).run();
      }
    }
  }

  /** The same over several pieces of the folded side, which are partitioned anew by value. */
  static void fold(
      KeptPiece kept, Fold fold, List<Piece> pieces, @Nullable Labels groups, Slots slots) {
    int owner = sliceOwner(kept, fold, pieces);
    for (List<Target> targets : targets(owner, fold, slots)) {
      List<Integer> arguments = targets.get(0).partial.arguments();
      try (Reservation scratch = kept.memory.child();
          SideSplit split =
              new SideSplit(
                  kept,
                  pieces,
                  arguments.stream().map(fold.arguments().types()::get).toList(),
                  (rows, memory) -> kept.arguments(fold, rows, memory).select(arguments))) {
        List<Part> parts = new ArrayList<>();
        for (SideSplit.KeyRange range : split.ranges()) {
          for (int i = 0; i < range.pieces().size(); i++) {
            Piece piece = range.pieces().get(i);
            parts.add(new Part(i > 0, action -> visit(kept, fold, piece, slots, action)));
          }
        }
        new HolisticInput(kept, fold, groups, owner, targets, parts, scratch).run();
      }
    }
  }

  private static void visit(
      KeptPiece kept, Fold fold, Piece piece, Slots slots, Consumer<FoldPairs> action) {
    try (Reservation scratch = kept.memory.child()) {
      action.accept(new FoldPairs(kept, fold, piece.load(scratch), scratch));
      slots.ownText();
    }
  }

  private static int sliceOwner(KeptPiece kept, Fold fold, List<Piece> folded) {
    return kept.isSlice() && fold.isHolistic() ? SlicedGroups.owner(kept, folded) : 0;
  }

  private static List<List<Target>> targets(int sliceOwner, Fold fold, Slots slots) {
    if (sliceOwner < 0) {
      return List.of();
    }
    return fold.holisticSets().stream()
        .map(set -> set.stream().map(i -> new Target(fold.partials().get(i), slots.of(i))).toList())
        .toList();
  }

  private void run() {
    if (kept.rows.rows() > 0) {
      targets.get(0).partial.requireHolistic().fold(this);
    }
  }

  /** The same input, with other memory to work in. */
  HolisticInput within(Reservation scratch) {
    return new HolisticInput(kept, fold, groups, sliceOwner, targets, parts, scratch);
  }

  int groupCount() {
    return groups == null ? kept.rows.rows() : groups.count();
  }

  Query query() {
    return kept.query;
  }

  /** The types of the targets' arguments. */
  List<DataType> types() {
    return targets.get(0).partial.arguments().stream().map(fold.arguments().types()::get).toList();
  }

  /** The arguments of the targets, for each folded row of a part. */
  Relation arguments(FoldPairs pairs) {
    return pairs.arguments().select(targets.get(0).partial.arguments());
  }
}
