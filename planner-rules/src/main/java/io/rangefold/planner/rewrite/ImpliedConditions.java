package io.rangefold.planner.rewrite;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Simplifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Derives filters for one input of a join from the join's conditions. None of them can fail.
 *
 * <pre>
 * Join(a.k = b.k)                    Join(a.k = b.k)
 *   Filter(a.k &lt; 5) a        =>        Filter(a.k &lt; 5) a
 *   b                                  Filter(b.k &lt; 5) b
 * </pre>
 */
final class ImpliedConditions {
  private final Planning planning;

  ImpliedConditions(Planning planning) {
    this.planning = planning;
  }

  /** From {@code (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)}, {@code a.x = 1 OR a.x = 3}. */
  List<RexNode> byDisjunctions(List<RexNode> conditions, ImmutableBitSet side) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode condition : conditions) {
      if (condition.isA(SqlKind.OR)) {
        List<RexNode> branches =
            ((RexCall) condition).getOperands().stream().map(b -> partOn(side, b)).toList();
        if (branches.stream().noneMatch(RexNode::isAlwaysTrue)) {
          RexNode any = RexUtil.composeDisjunction(planning.rex(), branches);
          implied.addAll(planning.simplifier().conjuncts(any));
        }
      }
    }
    return implied;
  }

  private RexNode partOn(ImmutableBitSet side, RexNode branch) {
    return planning.and(
        Simplifier.operandsOf(SqlKind.AND, branch).stream()
            .filter(part -> Expressions.readsOnly(part, side) && Risk.isSafe(part))
            .toList());
  }

  /** From {@code a.k = b.k} and an input filtered by {@code a.k < 5}, {@code b.k < 5}. */
  List<RexNode> byEqualities(List<RexNode> conditions, Plan source, ImmutableBitSet side) {
    List<RexNode> implied = new ArrayList<>();
    for (RexNode condition : conditions) {
      Comparison equality = Comparison.of(condition, side);
      if (equality != null
          && equality.isEquality()
          && equality.inside() instanceof RexInputRef target
          && equality.outside() instanceof RexInputRef known) {
        List<RexNode> facts = new ArrayList<>();
        collectFacts(source, known.getIndex(), facts);
        implied.addAll(Expressions.replace(facts, Map.of(known.getIndex(), target)));
      }
    }
    return implied;
  }

  /** Collects the comparisons with constants that a column meets in every row of a plan. */
  private static void collectFacts(Plan plan, int column, List<RexNode> facts) {
    if (plan.defines().get(column)) {
      return;
    } else if (plan instanceof Filter filter) {
      filter.conditions().stream().filter(c -> isFact(c, column)).forEach(facts::add);
    }
    for (Plan input : unpaddedInputs(plan)) {
      collectFacts(input, column, facts);
    }
  }

  private static List<Plan> unpaddedInputs(Plan plan) {
    if (plan instanceof FirstMatches first) {
      return unpaddedInputs(first.pairs());
    } else if (plan instanceof Join join && join.type() != JoinRelType.INNER) {
      return join.type().generatesNullsOnLeft() ? List.of() : List.of(join.left());
    }
    boolean hides =
        plan instanceof Positional
            || (plan instanceof Aggregate aggregate && aggregate.sets().size() > 1);
    return hides ? List.of() : plan.inputs();
  }

  /** Only comparisons carry over: a function may tell equal values apart, as 0.0 from -0.0. */
  private static boolean isFact(RexNode condition, int column) {
    return (condition.isA(SqlKind.BINARY_COMPARISON) || condition.isA(SqlKind.SEARCH))
        && Expressions.columns(condition).equals(ImmutableBitSet.of(column))
        && Risk.isSafe(condition)
        && ((RexCall) condition)
            .getOperands().stream()
                .allMatch(o -> o instanceof RexInputRef || Expressions.columns(o).isEmpty());
  }
}
