package io.rangefold.runtime.description;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.flow.InputPositions;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.topk.TopKJoinOperator;
import io.rangefold.runtime.topk.TopKPlan;

/**
 * A join that emits each left row's first matches.
 *
 * @param columns over each input: its own columns, and then the computed keys and guards
 * @param positioned whether the right side's position is its last column, after those
 */
public record TopKDescription(Sides<Projection> columns, boolean positioned, TopKPlan plan)
    implements JoinDescription {
  @Override
  public Operator over(Sides<Operator> inputs) {
    Operator left = Project.of(inputs.left(), columns.left());
    Operator right = Project.of(inputs.right(), columns.right());
    return new TopKJoinOperator(
        new Sides<>(left, positioned ? new InputPositions(right) : right), plan);
  }
}
