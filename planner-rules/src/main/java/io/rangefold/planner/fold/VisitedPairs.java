package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.join.EngineHost;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.PairJoinPlanner;
import io.rangefold.planner.logical.Shared;
import io.rangefold.planner.logical.WindowCalls;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Says why a join of a finished plan visits more pairs than its answer needs, where {@link
 * RangeAggregateRule} has not said so because no aggregate reaches the join.
 *
 * @param reader the operator that needs each of the rows at some place in the plan, and leaves few;
 *     null where those rows are the answer
 */
public record VisitedPairs(@Nullable String reader) {
  /** For the top of a plan. */
  public static final VisitedPairs ANSWER = new VisitedPairs(null);

  /** For the inputs of a node that is in this place. */
  public VisitedPairs beneath(RelNode node) {
    if (node instanceof WindowCalls) {
      return new VisitedPairs("a window or DISTINCT ON over the pairs");
    } else if (node instanceof Sort sort && (sort.fetch != null || sort.offset != null)) {
      return new VisitedPairs("a LIMIT over the pairs");
    } else if (node instanceof Aggregate) {
      return new VisitedPairs("an aggregate that cannot reach the join");
    } else if (node instanceof SetOp operation && (reader != null || !operation.all)) {
      return new VisitedPairs("a set operation over the pairs");
    } else if (node instanceof RangeAggregateJoin || (reader != null && node instanceof Join)) {
      return new VisitedPairs("another join of the pairs");
    }
    return reader != null && node instanceof Shared
        ? new VisitedPairs("pairs that are stored for several readers")
        : this;
  }

  /** The reason for a join in this place, unless it has its own or has few pairs. */
  public @Nullable String reason(PairJoin join) {
    PairJoin.Method method = join.method();
    RelOptCluster cluster = join.getCluster();
    JoinSides sides =
        new JoinSides(
            new PairJoinPlanner(
                EngineHost.INSTANCE, true, cluster.getPlanner(), cluster.getMetadataQuery()),
            join);
    if (method.whyPairs() != null
        || method.first() != null
        || join.getCondition().isAlwaysTrue()
        || method.branches().stream().allMatch(sides::haveFewPairs)) {
      return null;
    } else if (method.branches().stream().anyMatch(VisitedPairs::testsPairs)) {
      return "a condition of the join that is neither an equality nor a bound";
    }
    return join.getJoinType().projectsRight() ? reader : null;
  }

  /** An alternative also tests that those before it do not hold, but rejects only their pairs. */
  private static boolean testsPairs(Branch branch) {
    return branch.searched().stream()
        .flatMap(each -> each.residual().stream())
        .anyMatch(test -> !test.isA(SqlKind.IS_NOT_TRUE));
  }
}
