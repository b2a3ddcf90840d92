package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.filter.Project;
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
 */
public record FoldDescription(Sides<Projection> columns, FoldPlan plan, @Nullable Pairs pairs)
    implements JoinDescription {

  /**
   * The pairs that the plan aggregates.
   *
   * @param terms over the join's output, what {@link FoldPlan#alone} is over an unmatched row
   */
  public record Pairs(PairDescription join, Projection terms) implements Serializable {}

  @Override
  public Operator over(Sides<Operator> inputs) {
    return new RangeAggregateJoinOperator(
        Sides.of(side -> Project.of(inputs.get(side), columns.get(side))),
        plan,
        pairs == null
            ? null
            : held -> new PairGrouping(plan).over(Project.of(pairs.join.over(held), pairs.terms)));
  }
}
