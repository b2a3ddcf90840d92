package io.rangefold.runtime.description;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.fold.Alternatives;
import io.rangefold.runtime.fold.FoldPlan;
import io.rangefold.runtime.fold.PairGrouping;
import io.rangefold.runtime.fold.RangeAggregateJoinOperator;
import io.rangefold.runtime.match.Sides;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that is folded into its join.
 *
 * @param columns over each input: its own columns, and then the computed keys and guards
 * @param pairs the way to the same result for data that cannot be folded, or is not worth it; null
 *     unless the plan {@linkplain RangeAggregateJoinOperator#needsAlternative needs one}
 * @param swapped the fold that keeps the other side, if the data may favour it
 * @param split the folds that replace this one if it has holistic aggregates and extreme values
 */
public record FoldDescription(
    Sides<Projection> columns,
    FoldPlan plan,
    @Nullable Pairs pairs,
    @Nullable Variant swapped,
    @Nullable Split split)
    implements JoinDescription {

  /**
   * The pairs that the plan aggregates.
   *
   * @param terms over the join's output, what {@link FoldPlan#alone} is over an unmatched row
   */
  public record Pairs(PairDescription join, Projection terms) implements Serializable {}

  /**
   * Another fold of the same groups.
   *
   * @param outputs puts its columns into the order of the plan's
   */
  public record Variant(FoldDescription fold, Projection outputs) implements Serializable {
    Operator over(Sides<Operator> inputs) {
      return Project.of(fold.over(inputs), outputs);
    }
  }

  /** A fold of the quantiles and DISTINCT aggregates, and one of the others. */
  public record Split(Variant holistic, Variant merging) implements Serializable {}

  @Override
  public Operator over(Sides<Operator> inputs) {
    return new RangeAggregateJoinOperator(
        Sides.of(side -> Project.of(inputs.get(side), columns.get(side))),
        plan,
        pairs == null ? null : new Ways(new PairGrouping(plan), pairs, swapped, split));
  }

  private record Ways(
      PairGrouping grouping, Pairs way, @Nullable Variant other, @Nullable Split split)
      implements Alternatives {
    @Override
    public Operator pairs(Sides<Operator> inputs) {
      return grouping.over(Project.of(way.join.over(inputs), way.terms));
    }

    @Override
    public Operator pairStates(Sides<Operator> inputs) {
      return grouping.states(Project.of(way.join.inner().over(inputs), way.terms));
    }

    @Override
    public boolean canSwapSides() {
      return other != null;
    }

    @Override
    public Operator swapped(Sides<Operator> inputs) {
      return requireNonNull(other).over(inputs);
    }

    @Override
    public boolean canSplit() {
      return split != null;
    }

    @Override
    public Operator holistic(Sides<Operator> inputs) {
      return requireNonNull(split).holistic.over(inputs);
    }

    @Override
    public Operator merging(Sides<Operator> inputs) {
      return requireNonNull(split).merging.over(inputs);
    }
  }
}
