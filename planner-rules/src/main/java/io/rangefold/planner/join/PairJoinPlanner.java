package io.rangefold.planner.join;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.DisjointForm;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.PairForm;
import io.rangefold.planner.logical.Attempt;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.planner.plan.UnsupportedPlanException;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Chooses the keys, bounds and build side of joins, for one firing of a rule. */
public record PairJoinPlanner(
    JoinHost host, boolean ranges, RelOptPlanner planner, RelMetadataQuery metadata) {
  /** Building the side whose rows are emitted alone delays them, so it must be clearly smaller. */
  private static final double EMITTED_SIDE_HANDICAP = 2;

  public static PairJoinPlanner of(JoinRuleConfig config, RelOptRuleCall call) {
    return new PairJoinPlanner(
        config.host(), config.ranges(), call.getPlanner(), call.getMetadataQuery());
  }

  /** Whether no rule has implemented a node yet. */
  public static boolean isLogical(RelNode node) {
    return !(node instanceof RangefoldRel)
        && (node.getConvention() == null || Convention.NONE.equals(node.getConvention()));
  }

  /** Whether an expression needs nothing but its operator's inputs. */
  public static boolean isSelfContained(RexNode expression) {
    return RexUtil.SubQueryFinder.find(expression) == null
        && !RexUtil.containsCorrelation(expression);
  }

  /** Whether this is a logical join that our operators can run. Their mark is never NULL. */
  public static boolean canTake(Join join) {
    return isLogical(join)
        && join.getVariablesSet().isEmpty()
        && isSelfContained(join.getCondition())
        && !(join.getJoinType() == JoinRelType.LEFT_MARK
            && join.getCondition().getType().isNullable());
  }

  public JoinScope scope(Join join) {
    return JoinScope.of(join, host::hasOurMeaning);
  }

  /**
   * Plans a join that keeps all its matches.
   *
   * @param whyPairs see {@link PairJoin.Method}
   */
  public PairJoin plan(Join join, @Nullable String whyPairs) {
    JoinSide build = smaller(join);
    boolean emits = join.getJoinType().projectsRight();
    Function<Function<PairForm, List<Branch>>, PairJoin> creator =
        form -> {
          List<Branch> branches = branches(join, join.getCondition(), build, form);
          return create(
              join, join.getCondition(), new PairJoin.Method(branches, build, whyPairs, null));
        };
    PairJoin best = creator.apply(emits ? PairForm::withCases : PairForm::ofExistence);
    return host.accepts(best) ? best : creator.apply(PairForm::withoutCases);
  }

  /** Plans a join in which each left row keeps its first matches by some condition. */
  PairJoin plan(Join join, RexNode condition, TopK top) {
    List<Branch> branches = branches(join, condition, JoinSide.RIGHT, PairForm::ofFirstMatches);
    TopKMethod first =
        ranges ? TopKMethod.of(scope(join), top, condition) : TopKMethod.ofPairs(top);
    return create(join, condition, new PairJoin.Method(branches, smaller(join), null, first));
  }

  /** Returns null unless the join's match condition is an inequality between its sides. */
  @Nullable PairJoin asOf(AsofJoin join) {
    JoinScope scope = scope(join);
    RexNode match = join.getMatchCondition();
    for (int i = 0; i < 2 && JoinScope.isInequality(match) && !scope.needsPair(match); i++) {
      RexNode key = JoinScope.operand(match, i);
      if (scope.isOf(key, JoinSide.RIGHT)
          && scope.isWithin(JoinScope.operand(match, 1 - i), JoinSide.LEFT)) {
        boolean below = JoinScope.isLess(match.getKind()) == (i == 0);
        TopK nearest = new TopK(List.of(new TopK.Key(key, below, below)), 1, false);
        return plan(join, scope.and(List.of(join.getCondition(), match)), nearest);
      }
    }
    if (host.hasOwnJoins()) {
      return null;
    }
    throw new UnsupportedPlanException("An ASOF join needs an inequality between its two sides");
  }

  private PairJoin create(Join join, RexNode condition, PairJoin.Method method) {
    return PairJoin.create(
        join.getCluster().traitSetOf(host.convention()),
        converted(join.getLeft()),
        converted(join.getRight()),
        condition,
        join.getJoinType(),
        method);
  }

  /** A node without a convention reads any input, such as an adapter's scan, as it is. */
  private RelNode converted(RelNode input) {
    return Convention.NONE.equals(host.inputConvention())
        ? input
        : RelOptRule.convert(planner, input, host.inputConvention());
  }

  /**
   * Whether the condition uses the value of a scalar subquery that may have failed. As a key or a
   * bound that value would be evaluated even if no row reached it, and its one row needs no index.
   */
  private static boolean raisesDeferredError(Join join) {
    return raises(join.getCondition())
        && join.getInputs().stream().anyMatch(PairJoinPlanner::isAttempt);
  }

  private static boolean isAttempt(RelNode input) {
    return input.stripped() instanceof Project project
        ? isAttempt(project.getInput())
        : input.stripped() instanceof Attempt;
  }

  private static boolean raises(RexNode expression) {
    return expression instanceof RexCall call
        && (ScalarTrait.RAISE.holdsFor(call)
            || call.operands.stream().anyMatch(PairJoinPlanner::raises));
  }

  private JoinSide smaller(Join join) {
    double handicap = join.getJoinType().projectsRight() ? 1 : EMITTED_SIDE_HANDICAP;
    return handicap * metadata.getRowCount(join.getLeft()) < metadata.getRowCount(join.getRight())
        ? JoinSide.LEFT
        : JoinSide.RIGHT;
  }

  private List<Branch> branches(
      Join join, RexNode condition, JoinSide build, Function<PairForm, List<Branch>> form) {
    JoinScope scope = scope(join);
    List<RexNode> conjuncts = DisjointForm.conjuncts(scope, condition);
    if (raisesDeferredError(join)) {
      return List.of(Branch.ofResidual(conjuncts));
    }
    return ranges
        ? form.apply(new PairForm(scope, conjuncts, build))
        : List.of(Branch.of(scope, conjuncts, null));
  }
}
