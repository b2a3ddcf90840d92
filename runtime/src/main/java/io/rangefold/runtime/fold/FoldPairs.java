package io.rangefold.runtime.fold;

import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.match.Cover;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Matcher;
import io.rangefold.runtime.match.SharedSearches;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.List;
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
  private ValueLabels labels;
  private @Nullable SharedSearches searches;
  private @Nullable Layer only;
  private @Nullable Unread unread;

  /** Several layers, none of which has been passed on yet. */
  private record Unread(Cover cover, Reservation memory) {}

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
    labels = new ValueLabels(kept.query, memory);
  }

  /** Takes the labels of values from a store that other folds of the same rows use too. */
  FoldPairs sharing(ValueLabels shared) {
    labels = shared;
    return this;
  }

  /** Shares sorts and searches with the other folds of the same rows, if given a store of them. */
  FoldPairs sharing(@Nullable SharedSearches shared) {
    searches = shared;
    return this;
  }

  Matcher matcher(Match branch, Reservation target) {
    return kept.matcher(branch, folded, searches, target);
  }

  /** The labels of some of the arguments. */
  Labels labels(List<Integer> some) {
    return labels.of(
        arguments.select(some), some.stream().map(fold.arguments().types()::get).toList());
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

  /** The layer that holds all the pairs, or null if the data shows that there is not just one. */
  @Nullable Layer onlyLayer() {
    if (only == null && unread == null && fold.branches().size() == 1) {
      Reservation own = memory.child();
      Cover cover = kept.layers(fold, fold.branches().get(0), folded, searches, own);
      only = cover.only();
      if (only == null) {
        unread = new Unread(cover, own);
      } else if (searches != null && searches.holds(only)) {
        // The layer has no array of its own, and so outlasts its match.
        only = only.with(only.ranges(), memory.child());
        own.close();
      }
    }
    return only;
  }

  /** Passes on each layer that has a pair. A layer and its memory last until the action returns. */
  void forEachLayer(Consumer<Layer> action) {
    Layer layer = onlyLayer();
    Unread layers = unread;
    if (layers != null) {
      unread = null;
      layers.cover.forEach(action);
      layers.memory.close();
    } else if (layer == null) {
      kept.forEachLayer(fold, folded, searches, action);
    } else if (layer.ranges().width() > 0) {
      try (Reservation own = memory.child()) {
        action.accept(layer.with(layer.ranges(), own));
      }
    }
  }
}
