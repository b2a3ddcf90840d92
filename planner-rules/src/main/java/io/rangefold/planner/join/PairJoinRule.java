package io.rangefold.planner.join;

import io.rangefold.planner.logical.TopKJoin;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;

/**
 * Makes a logical join a {@link PairJoin}, by choosing its keys, bounds and build side.
 *
 * <pre>
 * Join(a.sym = t.sym AND t.ts &gt;= a.ts AND t.ts &lt; a.until AND a.w * t.qty &gt; 5)
 *   becomes
 * PairJoin(keys: sym; bounds: t.ts from a.ts to a.until; residual: a.w * t.qty &gt; 5)
 * </pre>
 *
 * It does not fire if the join has a subquery or a correlation, if it is a mark join whose mark can
 * be NULL, if it is an as-of join whose match condition is no inequality between its sides, or if
 * the host refuses the result.
 */
public final class PairJoinRule extends RelRule<JoinRuleConfig> {
  public static final JoinRuleConfig CONFIG =
      JoinRuleConfig.of(
          PairJoinRule::new,
          "RangefoldPairJoinRule",
          operand -> operand.operand(Join.class).predicate(PairJoinPlanner::canTake).anyInputs());

  private PairJoinRule(JoinRuleConfig config) {
    super(config);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    PairJoinPlanner planner = PairJoinPlanner.of(config, call);
    Join join = call.rel(0);
    PairJoin pairs;
    if (join instanceof TopKJoin first) {
      pairs = planner.plan(join, join.getCondition(), first.top());
    } else {
      pairs = join instanceof AsofJoin asOf ? planner.asOf(asOf) : planner.plan(join, null);
    }
    if (pairs != null && config.host().accepts(pairs)) {
      call.transformTo(pairs);
    }
  }
}
