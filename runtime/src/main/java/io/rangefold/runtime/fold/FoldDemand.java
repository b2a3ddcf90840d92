package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.fold.FoldPlan.Fold;
import io.rangefold.runtime.fold.FoldPlan.Partial;
import io.rangefold.runtime.join.JoinDemand;
import io.rangefold.runtime.match.Bound;
import io.rangefold.runtime.match.Match;
import io.rangefold.runtime.match.Match.Dimension;
import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.range.RangeFold;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.spill.WorkingSet;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** What a {@link FoldPlan} allocates for each row, by the widths of its states. */
record FoldDemand(FoldPlan plan) {

  /** The part of a layer's memory that is free again by the time that structures are built. */
  private static final int FREED_BYTES = 16;

  /** What finding the pairs and folding them takes, for inputs of the given types. */
  JoinDemand total(Sides<List<DataType>> inputs) {
    Sides<List<DataType>> arranged = Sides.of(side -> arranged(side, inputs.get(side)));
    Sides<WorkingSet> matching = JoinDemand.of(arranged, plan.matches()).work();

    int strings =
        (int)
            plan.folds().stream()
                .flatMap(fold -> fold.functions().stream())
                .filter(AggregateFunction::holdsText)
                .count();
    return new JoinDemand(
        Sides.of(side -> matching.get(side).plus(of(side))),
        new JoinDemand.Gatherer(plan.kept(), mergesLayers() ? 0 : slotBytes(), strings));
  }

  /** What folding all kept rows with one group of the folded side takes for each of them. */
  long bytesPerKeptRow() {
    return of(plan.kept()).bytesPerRow() + of(plan.folded()).bytesPerRow();
  }

  /** What one fold of some rows holds while its states are read from its structures. */
  long bytes(Fold fold, Relation kept, Relation folded) {
    Sides<List<DataType>> arranged = Sides.of(plan.kept(), List.of(), fold.arguments().types());
    Sides<WorkingSet> matching = JoinDemand.of(arranged, fold.branches()).work();
    Sides<Relation> rows = Sides.of(plan.kept(), kept, folded);
    return Arrays.stream(Side.values())
        .mapToLong(
            side ->
                rows.get(side).rows() * matching.get(side).plus(ofFold(fold, side)).bytesPerRow())
        .sum();
  }

  /** The columns that are copied into the order of a layer, or of the folded side's groups. */
  private List<DataType> arranged(Side side, List<DataType> columns) {
    if (side == plan.kept()) {
      return plan.keptTerms().columns().stream().map(columns::get).toList();
    }
    return plan.hasFoldedKeys()
        ? columns
        : plan.folds().stream()
            .map(fold -> fold.arguments().types())
            .max(Comparator.comparingLong(Quota::rowBytes))
            .orElseThrow();
  }

  private WorkingSet of(Side side) {
    // One fold is computed at a time.
    WorkingSet work =
        plan.folds().stream()
            .map(fold -> ofFold(fold, side))
            .max(Comparator.comparingLong(WorkingSet::bytesPerRow))
            .orElseThrow();
    if (side == plan.folded()) {
      return plan.hasFoldedKeys() ? work.plus(ofKeys(side)) : work;
    }
    work = work.plus(mergesLayers() ? slotBytes() : 0);
    if (plan.hasFoldedKeys()) {
      work =
          work.plus(
              plan.measures().stream().mapToLong(measure -> measure.function().slotBytes()).sum());
    }
    return plan.hasFoldedKeys() || plan.isHolistic() ? work.plus(ofKeys(side)) : work;
  }

  /** Whether each kept row has {@link Slots}, even if the folded side is one piece. */
  private boolean mergesLayers() {
    List<Match> matches = plan.matches();
    return matches.size() > 1
        || plan.isHolistic()
        || !(matches.get(0).isOneLayerOrderedOn(Side.LEFT)
            || matches.get(0).isOneLayerOrderedOn(Side.RIGHT));
  }

  private WorkingSet ofKeys(Side side) {
    return JoinDemand.ofComputed(plan.keys().get(side)).plus(WorkingSet.DISTINCT_KEYS);
  }

  private WorkingSet ofFold(Fold fold, Side side) {
    double share =
        fold.branches().stream().mapToDouble(match -> ordinalsPerRow(match, side)).max().orElse(0);
    long structures =
        fold.partials().stream().mapToLong(partial -> bytesPerOrdinal(fold, partial)).sum();
    WorkingSet work =
        WorkingSet.of(Math.max(0, (long) (share * (double) structures) - FREED_BYTES));
    // One set of holistic partials is computed at a time.
    work =
        work.plus(
            fold.holisticSets().stream()
                .map(
                    set ->
                        fold.partials()
                            .get(set.get(0))
                            .requireHolistic()
                            .workingSet(fold, side, plan.kept()))
                .max(Comparator.comparingLong(WorkingSet::bytesPerRow))
                .orElse(WorkingSet.of(0)));
    return side == plan.folded() ? work.plus(JoinDemand.ofComputed(fold.arguments())) : work;
  }

  /** A count of the pairs needs no structure of its own, or shares that of a sum. */
  private static long bytesPerOrdinal(Fold fold, Partial partial) {
    boolean wide =
        partial.arguments().stream().anyMatch(i -> fold.arguments().types().get(i).isWide());
    return partial.arguments().isEmpty() || !partial.merges()
        ? 0
        : RangeFold.bytesPerOrdinal(partial.function(), wide);
  }

  /**
   * Structures are built over the ordered side. Two bounds on a key dictate it. Otherwise it is the
   * smaller side, which has at most half of all rows, or each side in turn.
   */
  private static double ordinalsPerRow(Match match, Side side) {
    List<Dimension> dimensions = match.dimensions();
    if (dimensions.size() > 1) {
      return 1;
    }
    boolean dictated =
        dimensions.size() == 1
            && dimensions.get(0).bounds().stream().map(Bound::isLower).distinct().count() > 1;
    return !dictated ? 0.5 : dimensions.get(0).keySide() == side ? 1 : 0;
  }

  private long slotBytes() {
    return plan.folds().stream().mapToLong(Fold::slotBytes).sum();
  }
}
