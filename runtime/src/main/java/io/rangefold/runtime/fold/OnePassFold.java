package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.match.Arrangement;
import io.rangefold.runtime.match.Layer;
import io.rangefold.runtime.match.SharedSearches;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Folded;
import io.rangefold.runtime.range.Labels;
import io.rangefold.runtime.relation.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Computes all the folds of a plan where the kept rows meet a single relation.
 *
 * <p>A fold that is one forward layer over the kept rows in their own order, as a window before
 * each row is, stores no state. It is read from its structures as the kept rows leave, so dozens of
 * aggregates over several windows take one pass. The layers of any other fold are merged into a
 * slot for each kept row.
 */
final class OnePassFold {
  private final KeptPiece kept;
  private final Relation folded;
  private final @Nullable Labels groups;
  private final Reservation result;
  private final Reservation loaded;

  /** All that the folds share, and what those that are read later hold until then. */
  private final Reservation held;

  private final @Nullable SharedSearches searches;
  private final @Nullable SharedStructures structures;
  private boolean readsLater;

  /**
   * Prepares the folds.
   *
   * @param groups the groups of the kept rows, if a holistic partial needs them and some share one
   */
  OnePassFold(KeptPiece kept, Piece part, @Nullable Labels groups, Reservation result) {
    this.kept = kept;

    this.groups = groups;
    this.result = result;
    loaded = result.child();
    folded = part.load(loaded);
    held = loaded.child();
    searches = kept.newSearches(held);
    structures =
        searches == null ? null : new SharedStructures(kept.query, searches, folded.rows(), held);
  }

  Partials compute() {
    List<Supplier<Partials.Reader>> readers = new ArrayList<>();
    ValueLabels labels = new ValueLabels(kept.query, held);
    for (Fold fold : kept.plan.folds()) {
      boolean mayHold = kept.plan.folds().size() == 1 || hasRoom(fold);
      FoldPairs pairs =
          new FoldPairs(kept, fold, folded, held.child()).sharing(labels).sharing(searches);
      Layer only = mayHold ? pairs.onlyLayer() : null;
      if (only != null && kept.plan.folds().size() == 1 && !fold.isHolistic()) {
        return kept.fold(fold, only, pairs.arguments(), null);
      } else if (only != null && readsByPosition(fold)) {
        return byPosition(pairs, only);
      }

      readers.add(only != null && isAligned(only) ? readLater(pairs, only) : merge(pairs));
    }

    if (!readsLater) {
      loaded.close();
    }
    return new Partials(0, kept.rows.rows(), Arrangement.NONE, readers);
  }

  /** Whether a layer has a range for each kept row, in the order of those rows. */
  private boolean isAligned(Layer layer) {
    return layer.ordered() == kept.plan.folded()
        && layer.probes().equals(Arrangement.NONE)
        && layer.ranges().count() == kept.rows.rows();
  }

  private boolean hasRoom(Fold fold) {
    return searches != null
        && searches.hasRoom(new FoldDemand(kept.plan).bytes(fold, kept.rows, folded));
  }

  private Supplier<Partials.Reader> merge(FoldPairs pairs) {
    Slots slots = kept.newSlots(pairs.fold(), result);
    kept.merge(pairs, slots);
    HolisticInput.fold(pairs, groups, slots);

    pairs.memory().close();
    return slots::newReader;
  }

  private Supplier<Partials.Reader> readLater(FoldPairs pairs, Layer layer) {
    readsLater = true;
    Fold fold = pairs.fold();
    if (!fold.isHolistic()) {
      return kept.fold(fold, layer, pairs.arguments(), structures).folds().get(0);
    }
    Slots slots = Slots.holistic(kept.query, fold, kept.rows.rows(), result);
    HolisticInput.fold(pairs, groups, slots);
    return beside(kept.fold(fold, layer, pairs.arguments(), structures), slots);
  }

  /** Whether the holistic partials need to know nothing of a kept row but its pairs. */
  private boolean readsByPosition(Fold fold) {
    return kept.plan.folds().size() == 1
        && groups == null
        && !kept.isSlice()
        && DistinctFold.isOneLayer(fold)
        && DistinctFold.isAllThatIsHolisticIn(fold);
  }

  /** Numbers the slots as the layer does the kept rows, so that no state is moved to its row. */
  private Partials byPosition(FoldPairs pairs, Layer layer) {
    Fold fold = pairs.fold();
    boolean forward = layer.ordered() == kept.plan.folded();
    Layer renumbered =
        new Layer(
            layer.ordered(),
            forward ? layer.order() : Arrangement.NONE,
            forward ? Arrangement.NONE : layer.probes(),
            layer.ranges(),
            layer.memory());
    Slots slots = Slots.holistic(kept.query, fold, kept.rows.rows(), result);
    HolisticInput.fold(
        new FoldPairs(kept, fold, folded, pairs.arguments(), renumbered, pairs.memory()),
        null,
        slots);
    Partials merging = kept.fold(fold, layer, pairs.arguments(), null);
    return new Partials(
        merging.first(), merging.end(), merging.kept(), List.of(beside(merging, slots)));
  }

  /** Reads the partials that merge, and the others from their slots. */
  private static Supplier<Partials.Reader> beside(Partials merging, Slots slots) {
    return () -> {
      Partials.Reader reader = merging.folds().get(0).get();
      List<Folded.Reader> stored = slots.newReaders();
      return (from, count) -> {
        Column[][] states = reader.read(from, count);
        Arrays.setAll(
            states, i -> states[i] != null ? states[i] : stored.get(i).states(from, count));
        return states;
      };
    };
  }
}
