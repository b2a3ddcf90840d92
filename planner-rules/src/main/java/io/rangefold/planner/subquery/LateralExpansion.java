package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expand;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Uniqueness;
import io.rangefold.planner.rewrite.FilterPushdown;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Removes the join to a subquery that expands the outer row's values, as {@code FROM t,
 * UNNEST(t.list)} does. The outer rows then stream through the subquery's own operators.
 *
 * <pre>
 * DependentJoin                     Expand(x)
 *   t                         =>      Compute(x = t.list)
 *   Expand(x)                           t
 *     Compute(x = t.list) one row
 * </pre>
 *
 * Where the outer rows are a join, the expansion may go to the side that it reads, so that its
 * values can be keys and bounds of that join.
 */
record LateralExpansion(Planning planning) {
  /** The plan without this dependent join, or null if its subquery is of another kind. */
  @Nullable Plan apply(Join join) {
    if (!expandsOuterValues(join.right())) {
      return null;
    } else if (join.type() == JoinRelType.INNER) {
      Plan sunk = join.left() instanceof Join pairs ? intoOneSide(join, pairs) : null;
      return sunk != null ? sunk : Filter.of(over(join.left(), join.right()), join.conditions());
    }
    return join.type() == JoinRelType.LEFT && join.conditions().isEmpty() ? padded(join) : null;
  }

  private static boolean isRowByRow(Plan plan) {
    return plan instanceof Expand || plan instanceof Compute || plan instanceof Filter;
  }

  private static boolean expandsOuterValues(Plan plan) {
    if (plan instanceof Join join) {
      return join.type() == JoinRelType.INNER && expandsOuterValues(join.left());
    }
    return plan instanceof Expand
        ? Plans.isCorrelated(plan)
        : isRowByRow(plan) && expandsOuterValues(plan.inputs().get(0));
  }

  /** Applies a subquery's top operators to the join of the outer rows with what is beneath them. */
  private static Plan over(Plan outer, Plan plan) {
    if (plan instanceof Join join && expandsOuterValues(join)) {
      return join.with(over(outer, join.left()), join.right(), join.conditions());
    } else if (isRowByRow(plan) && Plans.isCorrelated(plan)) {
      return plan.mapInputs(input -> over(outer, input));
    }
    // Pruning removes a join to one row that nothing reads.
    return new Join(JoinRelType.INNER, outer, plan, List.of());
  }

  /**
   * Returns null unless the other side is compared with the values, or is not joined at all. The
   * expansion then sees rows that the join would have dropped, so it must be one that seldom fails.
   */
  private @Nullable Plan intoOneSide(Join join, Join written) {
    if (written.type() != JoinRelType.INNER || written.isDependent()) {
      return null;
    }
    ImmutableBitSet read = Plans.outerColumns(join.right());
    Join pairs = read.intersects(written.left().columns()) ? written : written.swapped();
    ImmutableBitSet other = pairs.right().columns();
    boolean pays =
        pairs.conditions().isEmpty()
            || (join.uses().intersects(other) && Risk.of(join.right()).atMost(Risk.OVERFLOW));
    if (!pays || read.intersects(other) || Risk.of(join.right()) == Risk.VOLATILE) {
      return null;
    }
    Plan expanded = join.with(pairs.left(), join.right(), List.of());
    return new FilterPushdown(planning)
        .apply(
            Filter.of(pairs.with(expanded, pairs.right(), pairs.conditions()), join.conditions()));
  }

  /** Returns null unless the subquery is one expansion of one row, and drops none of its values. */
  private @Nullable Plan padded(Join join) {
    PulledUp top = PulledUp.wholly(join.right());
    if (top == null
        || !top.conditions().isEmpty()
        || !(top.body() instanceof Expand expand)
        || !Uniqueness.isExactlyOneRow(expand.input())) {
      return null;
    }
    Plan rows = over(join.left(), expand.withPadding());
    RexNode matched = planning.call(IS_NOT_NULL, planning.ref(expand.position()));
    Map<Integer, RexNode> values = new HashMap<>(top.definitions());
    values.replaceAll((column, value) -> planning.onlyIf(matched, value));
    return Compute.of(rows, values);
  }
}
