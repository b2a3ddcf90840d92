package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * The rows for which one operator's expressions are evaluated. Each subquery is joined to all of
 * them, so this also knows which of them reach the part of an expression that is being imported.
 */
public final class OuterRows {
  private static final int MAX_REPEATED_NODES = 64;

  private final Planning planning;
  private final List<Guard> guards = new ArrayList<>();
  private final List<RexNode> conjuncts = new ArrayList<>();
  private final Map<RexNode, RexNode> computed = new HashMap<>();
  private Plan plan;

  /** An operand on which it depends whether those after it are evaluated. */
  private record Guard(List<RexNode> operands, int index, SqlOperator test) {}

  public OuterRows(Planning planning, Plan plan) {
    this.planning = planning;
    this.plan = plan;
  }

  public Plan plan() {
    return plan;
  }

  public void extend(UnaryOperator<Plan> operator) {
    plan = operator.apply(plan);
  }

  /** Notes a condition that every row must meet, which guards whatever is imported later. */
  public void require(RexNode conjunct) {
    conjuncts.add(conjunct);
  }

  /** Filters the rows by the conditions that have been noted. */
  public void applyConditions() {
    if (!conjuncts.isEmpty()) {
      RexNode all =
          conjuncts.size() == 1
              ? conjuncts.get(0)
              : planning.rex().makeCall(AND, List.copyOf(conjuncts));
      plan = Filter.of(plan, planning.simplifier().conjuncts(planning.simplifier().simplify(all)));
      conjuncts.clear();
    }
  }

  /**
   * Notes that what follows is evaluated only where one of some operands passes a test that is
   * never NULL. If that operand is volatile, it may later be replaced in the list by a column.
   */
  public void enter(List<RexNode> operands, int index, SqlOperator test) {
    guards.add(new Guard(operands, index, test));
  }

  /** Ends the scope of the latest guards. */
  public void leave(int count) {
    guards.subList(guards.size() - count, guards.size()).clear();
  }

  /** Whether some rows may not reach this point. */
  boolean isInBranch() {
    return !guards.isEmpty();
  }

  /**
   * Prepares for something that can fail. Returns a condition that cannot fail and is TRUE in the
   * rows that reach this point, or null if all that are left do.
   */
  @Nullable RexNode reached() {
    applyConditions();
    List<RexNode> tests = new ArrayList<>();
    for (Guard guard : guards) {
      RexNode operand = guard.operands.get(guard.index);
      if (Risk.of(operand) == Risk.VOLATILE) {
        operand =
            column(
                "guard", tests.isEmpty() ? operand : planning.onlyIf(planning.and(tests), operand));
        guard.operands.set(guard.index, operand);
      }
      tests.add(planning.call(guard.test, operand));
    }
    if (tests.isEmpty()) {
      return null;
    }
    // A column would hold what uses it above all the joins of these rows.
    RexNode all = planning.simplifier().simplify(planning.and(tests));
    return Risk.isSafe(all) && all.nodeCount() <= MAX_REPEATED_NODES ? all : column("reached", all);
  }

  /** The value, which is not evaluated for the rows that do not reach this point. */
  RexNode guarded(RexNode value) {
    RexNode reached = Risk.isSafe(value) ? null : reached();
    return reached == null ? value : planning.onlyIf(reached, value);
  }

  /**
   * A value that may be repeated and is still evaluated once, for the rows that reach this point.
   */
  public RexNode once(RexNode value) {
    return value instanceof RexCall ? column("expr", guarded(value)) : value;
  }

  RexNode column(String name, RexNode value) {
    if (value instanceof RexInputRef ref && plan.columns().get(ref.getIndex())) {
      return value;
    }
    RexNode column = Risk.of(value) == Risk.VOLATILE ? null : computed.get(value);
    if (column == null) {
      Map<Integer, RexNode> definition = new HashMap<>();
      column =
          planning.ref(planning.define(name, planning.simplifier().simplify(value), definition));
      plan = Compute.of(plan, definition);
      computed.put(value, column);
    }
    return column;
  }
}
