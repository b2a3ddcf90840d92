package io.rangefold.planner.fold;

import com.google.common.collect.Lists;
import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.join.JoinRuleConfig;
import io.rangefold.planner.join.PairJoinPlanner;
import io.rangefold.planner.logical.TopKJoin;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Folds an aggregate into the join beneath it, through any projections and filters.
 *
 * <pre>
 * Aggregate(by a.id, SUM(t.qty))
 *   Project                             becomes    RangeAggregateJoin(by a.id, SUM(t.qty),
 *     Join(t.k BETWEEN a.lo AND a.hi)                  t.k from a.lo to a.hi)
 * </pre>
 *
 * It does not fire if the join has about as few pairs as rows, or if something in the query needs
 * each pair. {@link GroupingSets} and {@link FilteredPairs} bring the query to the form that {@link
 * FoldPlanner} takes, and each of them says what it cannot do.
 */
public final class RangeAggregateRule extends RelRule<JoinRuleConfig> {
  /** Matches an aggregate and its input, from which the rule goes on down to the join. */
  public static final JoinRuleConfig CONFIG = config(1);

  /**
   * Adds deeper patterns. A Volcano planner keeps many forms of each input, and offers a rule only
   * those that its pattern reaches, such as the join into which a filter has been moved.
   */
  public static final List<JoinRuleConfig> CONFIGS = List.of(CONFIG, config(2), config(3));

  private static final double MIN_PAIRS_PER_GROUP = 4;

  private RangeAggregateRule(JoinRuleConfig config) {
    super(config);
  }

  private static JoinRuleConfig config(int depth) {
    return JoinRuleConfig.of(
        RangeAggregateRule::new,
        "RangefoldRangeAggregateRule:" + depth,
        operand ->
            operand
                .operand(Aggregate.class)
                .predicate(PairJoinPlanner::isLogical)
                .oneInput(input -> chain(input, depth)));
  }

  private static Done chain(OperandBuilder operand, int depth) {
    OperandDetailBuilder<RelNode> node = operand.operand(RelNode.class);
    return depth == 1
        ? node.predicate(last -> isRowByRow(last) || givesPairs(last)).anyInputs()
        : node.predicate(RangeAggregateRule::isRowByRow).oneInput(input -> chain(input, depth - 1));
  }

  private static boolean isRowByRow(RelNode node) {
    return (node instanceof Project || node instanceof Filter || node instanceof Calc)
        && PairJoinPlanner.isLogical(node);
  }

  static boolean givesPairs(RelNode node) {
    return node instanceof Join join
        && !(join instanceof AsofJoin || join instanceof TopKJoin)
        && join.getJoinType().projectsRight()
        && PairJoinPlanner.canTake(join);
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    List<RelNode> between = new ArrayList<>(Util.skip(call.getRelList()));
    RelNode last = between.remove(between.size() - 1);
    // A Volcano planner's graph can have cycles.
    for (;
        isRowByRow(last) && !between.contains(last);
        last = AggregateOverJoin.logical(last.getInput(0))) {
      between.add(last);
    }
    AggregateOverJoin query =
        config.ranges() && givesPairs(last)
            ? AggregateOverJoin.of(
                PairJoinPlanner.of(config, call), call.rel(0), between, (Join) last)
            : null;
    RelNode result = query == null ? null : rewrite(query, between);
    if (result != null) {
      call.transformTo(result);
    }
  }

  private @Nullable RelNode rewrite(AggregateOverJoin query, List<RelNode> between) {
    List<Branch> branches = query.planner().plan(query.join(), null).method().branches();
    if (branches.stream().allMatch(query.sides()::haveFewPairs)) {
      return branches.size() == 1 ? foldPerRow(query, branches.get(0)) : null;
    }
    try {
      return fold(query, /* byEstimates= */ true);
    } catch (NotFoldable reason) {
      return config.host().hasOwnJoins() ? null : overPairs(query, between, reason);
    }
  }

  /** The aggregate as it is, over a join that can tell EXPLAIN why it was not folded. */
  private static RelNode overPairs(
      AggregateOverJoin query, List<RelNode> between, NotFoldable reason) {
    RelNode rows = query.planner().plan(query.join(), reason.getMessage());
    for (RelNode step : Lists.reverse(between)) {
      rows = step.copy(step.getTraitSet(), List.of(rows));
    }
    return query.aggregate().copy(query.aggregate().getTraitSet(), List.of(rows));
  }

  static RelNode fold(AggregateOverJoin query, boolean byEstimates) throws NotFoldable {
    if (query.aggregate().getGroupType() != Aggregate.Group.SIMPLE) {
      GroupingSets sets = new GroupingSets(query);
      List<RelNode> parts = new ArrayList<>();
      for (ImmutableBitSet set : query.aggregate().getGroupSets()) {
        parts.add(sets.finish(set, fold(sets.of(set), byEstimates)));
      }
      return LogicalUnion.create(parts, true);
    } else if (!query.conditions().isEmpty()) {
      FilteredPairs filtered = new FilteredPairs(query);
      return filtered.finish(fold(filtered.unfiltered(), byEstimates));
    }
    RelNode regrouped = new DistinctKeys(query, byEstimates).apply();
    return regrouped != null ? regrouped : new FoldPlanner(query).apply(byEstimates);
  }

  /**
   * Where the groups are the rows of one side and each has several matches, a fold spares the pairs
   * their grouping by that side's columns.
   */
  private static @Nullable RelNode foldPerRow(AggregateOverJoin query, Branch branch) {
    if (query.aggregate().getGroupType() != Aggregate.Group.SIMPLE
        || !query.conditions().isEmpty()
        || query.keys().isEmpty()
        || branch.equalities().isEmpty()
        || !branch.tests(false).isEmpty()) {
      return null;
    }
    JoinScope scope = query.scope();
    for (JoinSide side : JoinSide.values()) {
      if (query.keys().stream().allMatch(key -> scope.isWithin(key, side))
          && query.sides().groups(side, query.keys()) >= query.sides().rows(side) / 2
          && query.sides().pairs() >= MIN_PAIRS_PER_GROUP * query.sides().rows(side)) {
        return new FoldPlanner(query).applyIfStreamed(side);
      }
    }
    return null;
  }
}
