package io.rangefold.planner.logical;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * An inner, left, right or full join in which each left row keeps only its first matches. A right
 * row that no left row keeps counts as unmatched.
 *
 * <p>A rule for plain joins must not match this one: its pairs are not all those that meet its
 * condition.
 */
public final class TopKJoin extends Join {
  private final TopK top;

  public TopKJoin(RelNode left, RelNode right, RexNode condition, JoinRelType type, TopK top) {
    this(left, right, condition, Set.of(), type, top);
  }

  /** A join whose condition has subqueries, which read a pair through the given variables. */
  public TopKJoin(
      RelNode left,
      RelNode right,
      RexNode condition,
      Set<CorrelationId> variables,
      JoinRelType type,
      TopK top) {
    super(
        left.getCluster(),
        left.getCluster().traitSet(),
        List.of(),
        left,
        right,
        condition,
        variables,
        type);
    this.top = top;
  }

  public TopK top() {
    return top;
  }

  @Override
  public Join copy(
      RelTraitSet traits,
      RexNode condition,
      RelNode left,
      RelNode right,
      JoinRelType type,
      boolean semiJoinDone) {
    return new TopKJoin(left, right, condition, variablesSet, type, top);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexNode newCondition = shuttle.apply(condition);
    TopK newTop = top.mapValues(shuttle::apply);
    return newCondition.equals(condition) && newTop.equals(top)
        ? this
        : new TopKJoin(left, right, newCondition, variablesSet, joinType, newTop);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("first", top);
  }
}
