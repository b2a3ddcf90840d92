package io.rangefold.planner;

import io.rangefold.planner.convert.Exporter;
import io.rangefold.planner.convert.Importer;
import io.rangefold.planner.order.FanOuts;
import io.rangefold.planner.order.JoinOrder;
import io.rangefold.planner.order.NeededGroups;
import io.rangefold.planner.order.SharedPairs;
import io.rangefold.planner.order.UnionBranches;
import io.rangefold.planner.order.WholePartitions;
import io.rangefold.planner.plan.Evaluation;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.rank.GroupExtremes;
import io.rangefold.planner.rank.RankedPairs;
import io.rangefold.planner.rewrite.FilterPushdown;
import io.rangefold.planner.rewrite.Pruning;
import io.rangefold.planner.rewrite.SharedFilters;
import io.rangefold.planner.subquery.ExtremeSubqueries;
import io.rangefold.planner.subquery.SharedAggregates;
import io.rangefold.planner.subquery.Unnesting;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The logical phases of planning, in their fixed order. The result has no subquery, correlation or
 * window expression, and no RIGHT join but a top-k join; its joins are ordered, and hold their
 * whole conditions; and every operator's input has only the columns that are used.
 */
public final class LogicalRules {
  private LogicalRules() {}

  /**
   * Optimises a query.
   *
   * @param ranges false to make no top-k join but those that are written as ASOF
   * @param cancellationCheck is called often, and throws to stop the planning
   * @throws UnsupportedPlanException if a subquery cannot be made a join
   */
  public static RelNode apply(
      RelNode query, Evaluation evaluation, boolean ranges, Runnable cancellationCheck) {
    Planning planning = new Planning(query.getCluster(), evaluation, cancellationCheck);
    Projected imported = Importer.convert(query, planning);
    ImmutableBitSet results = ImmutableBitSet.of(imported.columns());

    UnaryOperator<Plan> tidy =
        plan -> Pruning.apply(Plans.rewriteAll(plan, new FilterPushdown(planning)::apply), results);

    Plan plan = Plans.rewriteAll(imported.plan(), new SharedAggregates(planning)::apply);
    plan = tidy.apply(plan);
    if (ranges) {
      plan = Pruning.apply(Plans.rewriteAll(plan, new ExtremeSubqueries(planning)::apply), results);
    }
    plan = tidy.apply(Plans.rewriteAll(plan, new Unnesting(planning, ranges)::apply));
    if (ranges) {
      plan = Plans.rewriteAll(plan, new GroupExtremes(planning)::apply);
    }
    plan = Plans.rewriteAll(plan, new WholePartitions(planning)::apply);
    if (ranges) {
      plan = new SharedPairs(planning).apply(plan, tidy);
      plan = Plans.rewriteAll(plan, new UnionBranches(planning)::apply);
      plan = Plans.rewriteAll(plan, new FanOuts(planning)::apply);
    }
    new SharedFilters(planning).apply(plan);
    plan = Plans.rewriteAll(plan, new JoinOrder(planning)::apply);
    if (ranges) {
      plan = Plans.rewriteAll(plan, new RankedPairs(planning)::apply);
    }
    plan = Pruning.apply(Plans.rewriteAll(plan, new NeededGroups(planning)::apply), results);
    return Exporter.export(new Projected(plan, imported.columns()), planning);
  }
}
