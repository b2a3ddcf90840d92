package io.rangefold.planner.fold;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.join.PairJoinPlanner;
import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.volcano.RelSubset;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate, and the join that it reaches through projections and filters.
 *
 * @param columns the aggregate's input columns, as expressions over a pair
 * @param conditions those of the filters, innermost first, as expressions over a pair
 */
record AggregateOverJoin(
    PairJoinPlanner planner,
    Aggregate aggregate,
    Join join,
    List<RexNode> columns,
    List<RexNode> conditions) {
  /**
   * Returns null if the values cannot be restated over a pair.
   *
   * @param between the projections and filters, from the top down
   */
  static @Nullable AggregateOverJoin of(
      PairJoinPlanner planner, Aggregate aggregate, List<RelNode> between, Join join) {
    RelDataType row = aggregate.getInput().getRowType();
    int width = row.getFieldCount();
    List<RexNode> values = new ArrayList<>(join.getCluster().getRexBuilder().identityProjects(row));
    for (RelNode step : between) {
      List<RexNode> conditions = List.of();
      List<RexNode> projects = List.of();
      if (step instanceof Calc calc) {
        Pair<ImmutableList<RexNode>, ImmutableList<RexNode>> parts = calc.getProgram().split();
        projects = parts.left;
        conditions = parts.right;
      } else if (step instanceof Project project) {
        projects = project.getProjects();
      } else {
        conditions = List.of(((Filter) step).getCondition());
      }
      if (!inline(values, projects)) {
        return null;
      }
      values.addAll(width, conditions);
    }
    if (!values.stream().allMatch(PairJoinPlanner::isSelfContained)) {
      return null;
    }
    values.replaceAll(new TimeDifferences(planner.scope(join))::asDifferences);
    return new AggregateOverJoin(
        planner, aggregate, join, values.subList(0, width), values.subList(width, values.size()));
  }

  /** Restates values over a projection's input, and says whether that was possible. */
  private static boolean inline(List<RexNode> values, List<RexNode> projects) {
    Map<Integer, RexNode> definitions = new HashMap<>();
    projects.forEach(definition -> definitions.put(definitions.size(), definition));
    if (RexOver.containsOver(projects, null)) {
      return false;
    }
    for (int i = 0; i < values.size(); i++) {
      RexNode inlined =
          values.get(i) instanceof RexInputRef ref
              ? definitions.getOrDefault(ref.getIndex(), ref)
              : Expressions.inline(values.get(i), definitions);
      if (inlined == null) {
        return false;
      }
      values.set(i, inlined);
    }
    return true;
  }

  /** The same groups, with other calls. */
  AggregateOverJoin withCalls(List<AggregateCall> calls) {
    Aggregate other =
        LogicalAggregate.create(
            aggregate.getInput(),
            List.of(),
            aggregate.getGroupSet(),
            aggregate.getGroupSets(),
            calls);
    return new AggregateOverJoin(planner, other, join, columns, conditions);
  }

  JoinScope scope() {
    return planner.scope(join);
  }

  boolean preserves(JoinSide side) {
    return side == JoinSide.LEFT
        ? join.getJoinType().generatesNullsOnRight()
        : join.getJoinType().generatesNullsOnLeft();
  }

  JoinSides sides() {
    return new JoinSides(planner, join);
  }

  List<RexNode> keys() {
    return aggregate.getGroupSet().asList().stream().map(columns::get).toList();
  }

  /** The operator that an input stands for, as it was before any rule implemented it. */
  static RelNode logical(RelNode input) {
    return input instanceof RelSubset subset
        ? requireNonNull(subset.getOriginal())
        : input.stripped();
  }

  /** Projects values that stand for the aggregate's outputs, and gives them its names and types. */
  RelNode finish(RelNode input, List<RexNode> outputs) {
    RelDataType row = aggregate.getRowType();
    return project(
        input,
        RexUtil.generateCastExpressions(join.getCluster().getRexBuilder(), row, outputs),
        row.getFieldNames());
  }

  /** The call with its type inferred anew, since a filter or a lack of keys makes it nullable. */
  static AggregateCall retyped(AggregateCall call, RelNode input, ImmutableBitSet keys) {
    return call.adaptTo(
        input,
        call.getArgList(),
        call.filterArg,
        /* oldHasEmptyGroup= */ !keys.isEmpty(),
        /* newHasEmptyGroup= */ keys.isEmpty());
  }

  static RelNode project(
      RelNode input, List<? extends RexNode> values, @Nullable List<String> names) {
    return LogicalProject.create(input, List.of(), values, names, Set.of());
  }
}
