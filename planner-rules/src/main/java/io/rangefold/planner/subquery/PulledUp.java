package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A correlated plan as {@code Compute(definitions)(Filter(conditions)(body))}, with as much of the
 * correlation as possible out of the body.
 *
 * @param conditions over the body's columns and outer ones, as are the definitions
 */
record PulledUp(Plan body, List<RexNode> conditions, Map<Integer, RexNode> definitions) {
  /** A plan from which nothing is pulled up. */
  PulledUp(Plan body) {
    this(body, List.of(), Map.of());
  }

  /**
   * Pulls up all the filters and computations at the top of a plan, correlated or not. Returns null
   * if one is volatile.
   */
  static @Nullable PulledUp wholly(Plan plan) {
    if (!(plan instanceof Filter || plan instanceof Compute)) {
      return new PulledUp(plan);
    }
    PulledUp input = wholly(plan.inputs().get(0));
    if (input == null || Risk.of(plan.expressions()) == Risk.VOLATILE) {
      return null;
    }
    return plan instanceof Compute compute
        ? input.then(List.of(), compute.definitions())
        : input.then(plan.expressions(), Map.of());
  }

  /** Whether all of the correlation is out of the body. */
  boolean isComplete() {
    return !Plans.isCorrelated(body);
  }

  /**
   * This under further conditions and definitions, which may read its own. Returns null if those
   * cannot be {@linkplain Expressions#inline inlined}.
   */
  @Nullable PulledUp then(List<RexNode> laterConditions, Map<Integer, RexNode> laterDefinitions) {
    List<RexNode> tests = Expressions.inline(laterConditions, definitions);
    if (tests == null
        || Expressions.inline(List.copyOf(laterDefinitions.values()), definitions) == null) {
      return null;
    }
    Map<Integer, RexNode> all = new HashMap<>(definitions);
    laterDefinitions.forEach(
        (column, value) -> all.put(column, Expressions.replace(value, definitions)));
    return new PulledUp(body, Expressions.concat(conditions, tests), all);
  }

  Plan toPlan() {
    return Compute.of(Filter.of(body, conditions), definitions);
  }
}
