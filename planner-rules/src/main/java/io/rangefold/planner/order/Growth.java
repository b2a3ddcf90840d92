package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimate;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Risk;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Tells which joins may have many more rows than their inputs, and so are worth folding. */
final class Growth {
  /** Fewer rows than this many times the largest input are a constant factor. */
  static final double MANY = 4;

  private final Estimator estimator = Estimator.pessimistic();

  /** The pessimistic estimate. */
  Estimate of(Plan plan) {
    return estimator.of(plan);
  }

  /** Whether a plan is {@linkplain #isPairs made of pairs}, and may have many of them. */
  boolean multiplies(Plan plan) {
    return isPairs(plan) && of(plan).rows() > MANY * largestInput(plan);
  }

  /** Whether a plan is a join beneath filters and projections, none of them volatile. */
  static boolean isPairs(Plan plan) {
    if (plan instanceof Join join) {
      return JoinGraph.isPlain(join);
    }
    return (plan instanceof Filter || plan instanceof Compute)
        && Risk.of(plan.expressions()) != Risk.VOLATILE
        && isPairs(plan.inputs().get(0));
  }

  /** Whether some join compares its sides by more than equalities. */
  static boolean hasBounds(Plan plan) {
    return isPairs(plan)
        && (plan.inputs().stream().anyMatch(Growth::hasBounds)
            || (plan instanceof Join join
                && join.type().projectsRight()
                && join.conditions().stream()
                    .anyMatch(test -> isBound(test, join.left().columns()))));
  }

  private static boolean isBound(RexNode test, ImmutableBitSet left) {
    return test.isA(List.of(SqlKind.AND, SqlKind.OR))
        ? ((RexCall) test).getOperands().stream().anyMatch(operand -> isBound(operand, left))
        : !test.isA(SqlKind.EQUALS) && Expressions.straddles(test, left);
  }

  /** At most how many different rows some columns of a tree of joins have. */
  double groups(Plan plan, ImmutableBitSet keys) {
    if (!isPairs(plan)) {
      return of(plan).groups(keys.intersect(plan.columns()));
    }
    ImmutableBitSet sources =
        plan instanceof Compute compute ? sources(keys, compute.definitions()) : keys;
    return plan.inputs().stream()
        .mapToDouble(input -> groups(input, sources))
        .reduce(1, (a, b) -> a * b);
  }

  /** The columns, with those that are defined here replaced by what their definitions read. */
  static ImmutableBitSet sources(ImmutableBitSet columns, Map<Integer, RexNode> definitions) {
    ImmutableBitSet made = columns.intersect(ImmutableBitSet.of(definitions.keySet()));
    return columns
        .except(made)
        .union(Expressions.columns(made.asList().stream().map(definitions::get).toList()));
  }

  /** The plans that a tree of joins, filters and projections reads. */
  static List<Plan> inputs(Plan plan) {
    return isPairs(plan)
        ? plan.inputs().stream().flatMap(input -> inputs(input).stream()).toList()
        : List.of(plan);
  }

  double largestInput(Plan plan) {
    return inputs(plan).stream().mapToDouble(input -> of(input).rows()).max().orElseThrow();
  }
}
