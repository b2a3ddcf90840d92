package io.rangefold.runtime.description;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.filter.Project;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.flow.InputPositions;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.topk.Cutoff;
import io.rangefold.runtime.topk.TopKJoinOperator;
import io.rangefold.runtime.topk.TopKPlan;
import org.jspecify.annotations.Nullable;

/**
 * A join that emits each left row's first matches.
 *
 * @param columns over each input: its own columns, and then the computed keys and guards
 * @param positioned whether the right side's position is its last column, after those
 * @param limit reads no column, and gives an integer to which an execution lowers the plan's count
 */
public record TopKDescription(
    Sides<Projection> columns, boolean positioned, TopKPlan plan, @Nullable Projection limit)
    implements JoinDescription {
  @Override
  public Operator over(Sides<Operator> inputs) {
    Operator left = Project.of(inputs.left(), columns.left());
    Operator right = Project.of(inputs.right(), columns.right());
    Sides<Operator> rows = new Sides<>(left, positioned ? new InputPositions(right) : right);
    Operator join = new TopKJoinOperator(rows, plan);
    return limit == null
        ? join
        : new Deferred(join.types(), query -> new TopKJoinOperator(rows, limited(limit, query)));
  }

  /** A NULL has the word 0, and so counts as one too. */
  private TopKPlan limited(Projection count, Query query) {
    long wanted = count.newEvaluator(query).evaluate(new Batch(1)).column(0).words()[0];
    int kept = (int) Math.max(1, Math.min(wanted, plan.cutoff().count()));
    return new TopKPlan(
        plan.join(), new Cutoff(kept, plan.cutoff().withTies()), plan.order(), plan.prefix());
  }
}
