package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Equalities;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Uniqueness;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Joins a subquery to the side of a join that it depends on, where its value is compared with the
 * other side. The comparison can then be a key or a bound of that join, and is not tested on pairs.
 *
 * <pre>
 * DependentJoin                          Join(a.k = b.k)
 *   Join(a.k = b.k) a, b           =>      DependentJoin(a, q(a.k, a.t))
 *   q(b.k, a.t)                            b
 * </pre>
 *
 * @param subquery has at most one row
 * @param compared what its value is compared with
 * @param passesNull whether the value does not matter where what it is compared with is NULL
 */
record SubquerySinking(Plan subquery, List<RexNode> compared, boolean passesNull) {
  /** The rows with the subquery's columns, or null if no join in them is of that kind. */
  @Nullable Plan into(Plan rows) {
    if (rows instanceof Join join) {
      return join.type() == JoinRelType.FULL ? null : intoJoin(join);
    } else if (!(rows instanceof Filter || rows instanceof Compute)
        || Risk.of(rows.expressions()) == Risk.VOLATILE) {
      return null;
    }
    Plan input =
        (rows instanceof Compute compute ? below(compute.definitions()) : this)
            .into(rows.inputs().get(0));
    return input == null ? null : rows.mapInputs(unused -> input);
  }

  private SubquerySinking below(Map<Integer, RexNode> definitions) {
    return new SubquerySinking(
        Plans.replaceOuter(subquery, definitions),
        Expressions.replace(compared, definitions),
        passesNull);
  }

  private @Nullable Plan intoJoin(Join join) {
    boolean symmetric = join.type() == JoinRelType.INNER && !join.isDependent();
    ImmutableBitSet read = Plans.outerColumns(subquery).union(Expressions.columns(compared));
    Join oriented = symmetric && !read.intersects(join.left().columns()) ? join.swapped() : join;
    if (!read.intersects(oriented.columns().except(oriented.left().columns()))) {
      Plan left = into(oriented.left());
      return left == null ? null : oriented.with(left, oriented.right(), join.conditions());
    }
    Plan sunk = ontoLeft(join);
    return sunk == null && symmetric ? ontoLeft(join.swapped()) : sunk;
  }

  private @Nullable Plan ontoLeft(Join join) {
    ImmutableBitSet right = join.right().columns();
    if (!join.type().projectsRight()
        || !Expressions.columns(compared).intersects(right)
        || Uniqueness.matchesAtMostOnce(join)) {
      return null;
    }
    // The equalities of a left join do not hold in the rows that it pads.
    boolean equalitiesHold =
        join.type() == JoinRelType.INNER
            || (passesNull && compared.stream().allMatch(value -> Strong.isNull(value, right)));
    Plan moved =
        equalitiesHold
            ? Plans.replaceOuter(subquery, Equalities.determining(join.conditions(), right))
            : subquery;
    if (Plans.outerColumns(moved).intersects(right) || !Risk.of(moved).atMost(Risk.OVERFLOW)) {
      return null;
    }
    JoinRelType type = Uniqueness.isExactlyOneRow(moved) ? JoinRelType.INNER : JoinRelType.LEFT;
    return join.with(
        new Join(type, join.left(), moved, List.of()), join.right(), join.conditions());
  }
}
