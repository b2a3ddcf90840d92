package io.rangefold.planner.fold;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.estimate.JoinSize;
import io.rangefold.planner.join.PairJoinPlanner;
import io.rangefold.planner.plan.Expressions;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** What is known and what is estimated of the inputs of a join. */
record JoinSides(PairJoinPlanner planner, Join join) {
  /** Bounds, and keys without statistics, are never guessed at: a wrong guess would cost n * m. */
  boolean haveFewPairs(Branch branch) {
    return isLookup(branch)
        || (branch.dimensions().isEmpty()
            && Arrays.stream(JoinSide.values())
                .anyMatch(side -> seemUnique(side, keys(branch, side))));
  }

  /** Whether it is certain that the keys of one side do not repeat. */
  boolean isLookup(Branch branch) {
    return Arrays.stream(JoinSide.values()).anyMatch(side -> isGroupedBy(side, keys(branch, side)));
  }

  private boolean seemUnique(JoinSide side, List<RexNode> keys) {
    return groups(side, keys) >= JoinSize.NEARLY_UNIQUE * rows(side)
        && (keys.isEmpty() || hasStatistics(side, keys));
  }

  private static List<RexNode> keys(Branch branch, JoinSide side) {
    return branch.equalities().stream().map(equality -> equality.of(side)).toList();
  }

  /** The estimated rows of the join. */
  double pairs() {
    return planner.metadata().getRowCount(join);
  }

  double rows(JoinSide side) {
    return planner.metadata().getRowCount(input(side));
  }

  /** The estimated number of different values that some keys of one side have. */
  double groups(JoinSide side, List<RexNode> keys) {
    if (keys.isEmpty()) {
      return 1;
    }
    RelNode values = values(side, keys);
    return planner
        .metadata()
        .getRowCount(LogicalAggregate.create(values, List.of(), allOf(values), null, List.of()));
  }

  /** Whether {@link #groups} rests on statistics. */
  private boolean hasStatistics(JoinSide side, List<RexNode> keys) {
    RelNode values = values(side, keys);
    return planner.metadata().getDistinctRowCount(values, allOf(values), null) != null;
  }

  private RelNode values(JoinSide side, List<RexNode> keys) {
    return AggregateOverJoin.project(
        input(side), overInput(side, keys.stream().distinct().toList()), null);
  }

  private List<RexNode> overInput(JoinSide side, List<RexNode> keys) {
    return RexUtil.shift(keys, side == JoinSide.LEFT ? 0 : -planner.scope(join).leftWidth());
  }

  private static ImmutableBitSet allOf(RelNode values) {
    return ImmutableBitSet.range(values.getRowType().getFieldCount());
  }

  /** Whether a side is an aggregate whose keys are all among these, so that none occurs twice. */
  private boolean isGroupedBy(JoinSide side, List<RexNode> keys) {
    List<RexNode> values = overInput(side, keys);
    RelNode rows = AggregateOverJoin.logical(input(side));
    Set<RelNode> seen = new HashSet<>();
    for (;
        rows instanceof Project project && seen.add(rows);
        rows = AggregateOverJoin.logical(project.getInput())) {
      values = RelOptUtil.pushPastProject(values, project);
    }
    ImmutableBitSet columns =
        Expressions.columns(values.stream().filter(RexInputRef.class::isInstance).toList());
    return rows instanceof Aggregate groups
        && groups.getGroupType() == Aggregate.Group.SIMPLE
        && columns.contains(ImmutableBitSet.range(groups.getGroupCount()));
  }

  private RelNode input(JoinSide side) {
    return side == JoinSide.LEFT ? join.getLeft() : join.getRight();
  }
}
