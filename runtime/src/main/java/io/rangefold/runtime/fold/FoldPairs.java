package io.rangefold.runtime.fold;

import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of one fold between a kept piece and some folded rows. They may be visited several
 * times, and if one layer holds them all, it is searched for only once.
 */
final class FoldPairs {
  private final KeptPiece kept;
  private final Fold fold;
  private final Relation folded;
  private final Relation arguments;
  private final Reservation memory;
  private @Nullable Layer only;

  FoldPairs(KeptPiece kept, Fold fold, Relation folded, Reservation memory) {
    this(kept, fold, folded, kept.arguments(fold, folded, memory), null, memory);
  }

  /** With a layer, the pairs are only those in it. */
  FoldPairs(
      KeptPiece kept,
      Fold fold,
      Relation folded,
      Relation arguments,
      @Nullable Layer only,
      Reservation memory) {
    this.kept = kept;
    this.fold = fold;
    this.folded = folded;
    this.arguments = arguments;
    this.only = only;
    this.memory = memory;
  }

  KeptPiece kept() {
    return kept;
  }

  Fold fold() {
    return fold;
  }

  Relation folded() {
    return folded;
  }

  /** The fold's arguments for each folded row. They may be NULL for a row that is in no pair. */
  Relation arguments() {
    return arguments;
  }

  Reservation memory() {
    return memory;
  }

  /** Passes on each layer that has a pair. A layer and its memory last until the action returns. */
  void forEachLayer(Consumer<Layer> action) {
    if (only == null && fold.branches().size() > 1) {
      kept.forEachLayer(fold, folded, action);
      return;
    } else if (only == null) {
      Reservation own = memory.child();
      Cover layers = kept.layers(fold, fold.branches().get(0), folded, own);
      only = layers.only();
      if (only == null) {
        layers.forEach(action);
        own.close();
        return;
      }
    }
    try (Reservation own = memory.child()) {
      if (only.ranges().width() > 0) {
        action.accept(only.with(only.ranges(), own));
      }
    }
  }
}
