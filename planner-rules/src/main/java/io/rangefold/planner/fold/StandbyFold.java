package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.join.JoinHost;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.PairJoinPlanner;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.jspecify.annotations.Nullable;

/**
 * The fold of an aggregate over an equi-join that only estimates kept from being folded. A host can
 * run it in the aggregate's place, if the join finds that its keys repeat after all.
 *
 * @param fold has the aggregate's result
 * @param inputs the identity projections within the fold that stand for the join's left and right
 *     inputs
 */
public record StandbyFold(PairJoin join, RelNode fold, List<RelNode> inputs) {
  /**
   * Takes an aggregate of a finished plan, and returns null if it needs none or cannot be folded.
   */
  public static @Nullable StandbyFold of(Aggregate aggregate, JoinHost host) {
    List<RelNode> between = new ArrayList<>();
    RelNode last = aggregate.getInput();
    for (; last instanceof Project || last instanceof Filter; last = last.getInput(0)) {
      between.add(last);
    }
    if (!(last instanceof PairJoin join)
        || !RangeAggregateRule.givesPairs(join.toLogical())
        || !hasOnlyKeys(join)) {
      return null;
    }
    RelOptCluster cluster = join.getCluster();
    List<RelNode> inputs =
        join.getInputs().stream()
            .map(
                input ->
                    AggregateOverJoin.project(
                        input,
                        cluster.getRexBuilder().identityProjects(input.getRowType()),
                        input.getRowType().getFieldNames()))
            .toList();
    Join logical = join.toLogical();
    PairJoinPlanner planner =
        new PairJoinPlanner(host, true, cluster.getPlanner(), cluster.getMetadataQuery());
    AggregateOverJoin query =
        AggregateOverJoin.of(
            planner, aggregate, between, logical.copy(logical.getTraitSet(), inputs));
    if (query == null || query.sides().isLookup(join.method().branches().get(0))) {
      return null;
    }
    try {
      return new StandbyFold(
          join, RangeAggregateRule.fold(query, /* byEstimates= */ false), inputs);
    } catch (NotFoldable reason) {
      return null;
    }
  }

  private static boolean hasOnlyKeys(PairJoin join) {
    List<Branch> branches = join.method().branches();
    return branches.size() == 1
        && branches.get(0).dimensions().isEmpty()
        && branches.get(0).residual().isEmpty();
  }
}
