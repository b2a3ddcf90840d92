package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimate;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Risk;
import java.util.List;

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

  /** The plans that a tree of joins, filters and projections reads. */
  static List<Plan> inputs(Plan plan) {
    return isPairs(plan)
        ? plan.inputs().stream().flatMap(input -> inputs(input).stream()).toList()
        : List.of(plan);
  }

  private double largestInput(Plan plan) {
    return inputs(plan).stream().mapToDouble(input -> of(input).rows()).max().orElseThrow();
  }
}
