package io.rangefold.planner.order;

import com.google.common.collect.Lists;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate over a tree of joins that may have many pairs. The projections among those joins, as
 * of a view, are moved above them all, so that they hinder no order.
 *
 * @param projections between the aggregate and the joins, from the top down
 */
record AggregatedPairs(Aggregate aggregate, List<Map<Integer, RexNode>> projections, Plan joins) {
  /** Returns null for any other plan. */
  static @Nullable AggregatedPairs of(Plan plan, Growth growth) {
    if (!(plan instanceof Aggregate aggregate)) {
      return null;
    }
    Plan rows = unsorted(aggregate.input());
    if (!growth.multiplies(rows)
        && !(Growth.hasBounds(rows) && Growth.isPairs(aggregate.input()))) {
      return null;
    }
    List<Map<Integer, RexNode>> projections = new ArrayList<>();
    for (rows = lifted(rows, growth); rows instanceof Compute compute; rows = compute.input()) {
      projections.add(compute.definitions());
    }
    return new AggregatedPairs(
        aggregate, projections, new OuterLookups(new Estimator(), growth).apply(rows));
  }

  /** A call that depends on the order of its input has that order as its own. */
  private static Plan unsorted(Plan plan) {
    if (plan instanceof Sort sort && !sort.dropsRows()) {
      return unsorted(sort.input());
    }
    return plan instanceof Compute ? plan.mapInputs(AggregatedPairs::unsorted) : plan;
  }

  private static Plan lifted(Plan plan, Growth growth) {
    return growth.multiplies(plan)
        ? liftInputs(plan.mapInputs(input -> lifted(input, growth)), growth)
        : plan;
  }

  private static Plan liftInputs(Plan plan, Growth growth) {
    for (Plan input :
        JoinGraph.isJoinTree(plan) || plan instanceof Filter ? plan.inputs() : List.<Plan>of()) {
      if (input instanceof Compute compute && growth.multiplies(input) && canPass(compute, plan)) {
        Plan beneath =
            Plans.replaceOwn(plan, compute.definitions())
                .mapInputs(each -> each == input ? compute.input() : each);
        return new Compute(liftInputs(beneath, growth), compute.definitions());
      }
    }
    return plan;
  }

  /** A join may evaluate what its condition reads on rows that have no pair, and pads the right. */
  private static boolean canPass(Compute compute, Plan above) {
    for (RexNode test : above.expressions()) {
      RexNode inlined = Expressions.inline(test, compute.definitions());
      if (inlined == null || !(inlined.equals(test) || Risk.isSafe(inlined))) {
        return false;
      }
    }
    return above.inputs().get(0) == compute || ((Join) above).type() == JoinRelType.INNER;
  }

  /** The columns of the joins from which some of the aggregate's input columns are computed. */
  ImmutableBitSet sources(ImmutableBitSet columns) {
    ImmutableBitSet sources = columns;
    for (Map<Integer, RexNode> definitions : projections) {
      sources = Growth.sources(sources, definitions);
    }
    return sources;
  }

  /** One of the aggregate's input columns over those of the joins, or null if that is too large. */
  @Nullable RexNode value(RexNode column) {
    RexNode value = column;
    for (Map<Integer, RexNode> definitions : projections) {
      value = value == null ? null : Expressions.inline(value, definitions);
    }
    return value;
  }

  /** The aggregate's input, over other joins that have the columns which it needs. */
  Plan project(Plan rows) {
    Plan input = rows;
    for (Map<Integer, RexNode> definitions : Lists.reverse(projections)) {
      Map<Integer, RexNode> possible = new HashMap<>(definitions);
      ImmutableBitSet available = input.columns();
      possible.values().removeIf(value -> !Expressions.readsOnly(value, available));
      input = Compute.of(input, possible);
    }
    return input;
  }

  /** The aggregate over other joins. */
  Plan over(Plan rows) {
    return aggregate.mapInputs(input -> project(rows));
  }
}
