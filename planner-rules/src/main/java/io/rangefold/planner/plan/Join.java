package io.rangefold.planner.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An inner, left, full, semi, anti or mark join. Only that of a {@link FirstMatches} may be RIGHT.
 *
 * @param defines the column of a mark join, which says whether a left row has a match; else empty
 */
public record Join(
    JoinRelType type, Plan left, Plan right, List<RexNode> conditions, ImmutableBitSet defines)
    implements Plan {
  public Join(JoinRelType type, Plan left, Plan right, List<RexNode> conditions) {
    this(type, left, right, conditions, ImmutableBitSet.of());
  }

  /** A join of the same type. */
  public Join with(Plan newLeft, Plan newRight, List<RexNode> newConditions) {
    return new Join(type, newLeft, newRight, newConditions, defines);
  }

  /** Whether the right input is a subquery that is correlated with the left. */
  public boolean isDependent() {
    ImmutableBitSet outer = Plans.outerColumns(right);
    return !outer.isEmpty() && outer.intersects(left.columns());
  }

  /** The same inner join, with its sides exchanged. */
  public Join swapped() {
    return with(right, left, conditions);
  }

  /** Whether an expression reads both sides, and is no equality that could be a key. */
  public boolean needsPair(RexNode expression) {
    ImmutableBitSet read = Expressions.columns(expression);
    Comparison comparison = Comparison.of(expression, right.columns());
    return read.intersects(left.columns())
        && read.intersects(right.columns())
        && (comparison == null || !comparison.isEquality());
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return with(rewrite.apply(left), rewrite.apply(right), conditions);
  }

  @Override
  public List<RexNode> expressions() {
    return conditions;
  }

  @Override
  public ImmutableBitSet columns() {
    return left.columns().union(type.projectsRight() ? right.columns() : defines);
  }
}
