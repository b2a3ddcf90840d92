package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.join.Phases;
import io.rangefold.runtime.join.Piece;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.range.Labels;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The strategy where the folded side has group keys of its own. Each of its g groups is folded with
 * all the kept rows. O(g (n + m)).
 */
record GroupedFold() implements FoldStrategy {
  @Override
  public Source run(FoldInputs inputs) {
    return inputs.finish(KeptPieces.fold(inputs, inputs.pieces(), GroupedFold::fold));
  }

  private static Source fold(KeptPiece kept) {
    KeptPiece.Groups groups = kept.groups();
    Labels labels = groups == null ? null : groups.labels();
    KeptGroups few = groups == null ? null : KeptGroups.of(kept, groups);
    Phases phases = new Phases(kept.query);
    if (!kept.plan.isHolistic() || kept.partners.size() <= 1) {
      phases.addEach(kept.partners, partner -> fold(kept, partner, labels, few));
      return phases.open(0, kept.memory::close);
    }
    // A holistic partial must see all the rows of a folded group together.
    SideSplit split =
        new SideSplit(
            kept,
            kept.partners,
            kept.plan.keys().get(kept.plan.folded()).types(),
            (rows, memory) -> FoldedGroups.keysOf(kept, rows, memory));
    phases.addEach(
        split.ranges(),
        range ->
            range.pieces().size() == 1
                ? fold(kept, range.pieces().get(0), labels, few)
                : foldOneGroup(kept, range, labels));
    return phases.open(
        0,
        () -> {
          split.close();
          kept.memory.close();
        });
  }

  private static Source foldOneGroup(
      KeptPiece kept, SideSplit.KeyRange group, @Nullable Labels labels) {
    Reservation own = kept.memory.child();
    Column[] keys = FoldedGroups.repeatedKeys(group.firstKey().apply(own), 0);
    return kept.emit(kept.fold(group.pieces(), List.of(), labels, own), keys, own);
  }

  private static Source fold(
      KeptPiece kept, Piece partner, @Nullable Labels labels, @Nullable KeptGroups few) {
    FoldedGroups measured = kept.inputs.groups();
    FoldedGroups folded =
        measured != null ? measured : new FoldedGroups(kept, partner, kept.memory.child());
    FoldedGroups.Kernel kernel = folded.prepare(labels);
    Reservation memory = folded.memory();
    Phases phases = new Phases(kept.query);
    if (few != null) {
      few.merge(folded, kernel, kept.matched(), phases, memory);
    } else {
      phases.addEach(
          IntStream.range(0, folded.count()).boxed().toList(),
          group -> {
            Reservation own = memory.child();
            return kept.emit(
                kernel.fold(group, own), FoldedGroups.repeatedKeys(folded.keys(), group), own);
          });
    }
    return phases.open(0, memory::close);
  }
}
