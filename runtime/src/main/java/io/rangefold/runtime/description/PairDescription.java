package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.join.JoinKind;
import io.rangefold.runtime.join.JoinPlan;
import io.rangefold.runtime.join.JoinShape;
import io.rangefold.runtime.join.PairJoinOperator;
import io.rangefold.runtime.match.Sides;

/**
 * A join that emits rows.
 *
 * @param columns over each input: its own columns, and then the computed keys and guards
 */
public record PairDescription(Sides<Projection> columns, JoinPlan plan) implements JoinDescription {
  /** The same join without its unmatched rows. */
  PairDescription inner() {
    JoinShape shape = new JoinShape(JoinKind.INNER, plan.shape().inputs(), plan.shape().outputs());
    return new PairDescription(columns, new JoinPlan(shape, plan.branches(), plan.smaller()));
  }

  @Override
  public PairJoinOperator over(Sides<Operator> inputs) {
    return new PairJoinOperator(
        Sides.of(side -> Project.of(inputs.get(side), columns.get(side))), plan);
  }
}
