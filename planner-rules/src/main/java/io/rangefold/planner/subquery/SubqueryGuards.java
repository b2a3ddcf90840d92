package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subquery from failing for an outer row that does not reach it, as in a branch of a CASE
 * that is not taken. The first method that suffices is used, with {@code g} true where it is
 * reached:
 *
 * <pre>
 * nothing in it can fail           it is left as it is
 * it cannot fail for NULLs         each outer column x becomes CASE WHEN g THEN x END
 * only its one value still can     that value v also becomes CASE WHEN g THEN v END
 * anything else                    Filter(reached(g)), which {@link Domain#guarded} removes
 * </pre>
 *
 * The first three leave the subquery's joins as they would be without the guard.
 */
record SubqueryGuards(Planning planning, OuterRows rows) {
  /** What becomes of a plan whose masked columns are NULL. */
  private enum Outcome {
    NO_ROWS,
    ROWS,
    MAY_FAIL
  }

  /**
   * Guards a subquery.
   *
   * @param oneValue whether it has at most one row, and no join condition reads that
   */
  Plan apply(Plan query, boolean oneValue) {
    RexNode reached = mayFail(query, ImmutableBitSet.of()) ? rows.reached() : null;
    if (reached == null) {
      return query;
    }
    ImmutableBitSet outer = Plans.outerColumns(query);
    boolean valuesMayFail = false;
    Plan body = query;
    for (; body instanceof Compute compute; body = compute.input()) {
      valuesMayFail |= mayItselfFail(compute, outer);
    }
    if (mayFail(body, outer) || (valuesMayFail && !oneValue)) {
      return Filter.of(query, List.of(planning.call(planning.evaluation().reached(), reached)));
    }
    return valuesMayFail ? withGuardedValues(query, reached) : masked(query, reached);
  }

  /** The condition {@code reached(g)} that {@link #apply} has put above a plan, if it has. */
  static @Nullable RexCall markerOf(Plan plan, Planning planning) {
    for (RexNode condition :
        plan instanceof Filter filter ? filter.conditions() : List.<RexNode>of()) {
      if (condition instanceof RexCall call
          && call.getOperator().equals(planning.evaluation().reached())) {
        return call;
      }
    }
    return null;
  }

  private Plan withGuardedValues(Plan plan, RexNode reached) {
    if (!(plan instanceof Compute compute)) {
      return mayFail(plan, ImmutableBitSet.of()) ? masked(plan, reached) : plan;
    }
    Map<Integer, RexNode> values = new HashMap<>(compute.definitions());
    values.replaceAll(
        (column, value) -> Risk.isSafe(value) ? value : planning.onlyIf(reached, value));
    return Compute.of(withGuardedValues(compute.input(), reached), values);
  }

  private Plan masked(Plan plan, RexNode reached) {
    Map<Integer, RexNode> masks = new HashMap<>();
    for (int column : Plans.outerColumns(plan)) {
      masks.put(
          column,
          rows.column(planning.name(column), planning.onlyIf(reached, planning.ref(column))));
    }
    return Plans.replaceOuter(plan, masks);
  }

  private static boolean mayFail(Plan plan, ImmutableBitSet nulls) {
    return outcome(plan, nulls) == Outcome.MAY_FAIL
        || Plans.readers(plan).keySet().stream()
            .anyMatch(subplan -> outcome(subplan.plan(), nulls) == Outcome.MAY_FAIL);
  }

  /**
   * What is computed from no rows cannot fail, since {@link Lifting} keeps it behind the
   * conditions. A condition has no such excuse: a join may evaluate its sides on any row.
   */
  private static Outcome outcome(Plan plan, ImmutableBitSet nulls) {
    List<Outcome> inputs = plan.inputs().stream().map(input -> outcome(input, nulls)).toList();
    if (inputs.contains(Outcome.MAY_FAIL)) {
      return Outcome.MAY_FAIL;
    }
    boolean empty = isEmpty(plan, inputs, nulls);
    boolean evaluates = !empty || plan instanceof Filter || plan instanceof Join;
    if (evaluates && mayItselfFail(plan, nulls)) {
      return Outcome.MAY_FAIL;
    }
    return empty ? Outcome.NO_ROWS : Outcome.ROWS;
  }

  private static boolean isEmpty(Plan plan, List<Outcome> inputs, ImmutableBitSet nulls) {
    if (plan instanceof Filter filter) {
      return inputs.contains(Outcome.NO_ROWS)
          || Expressions.rejectNulls(filter.conditions(), nulls);
    } else if (plan instanceof Join join && join.type() == JoinRelType.INNER) {
      return inputs.contains(Outcome.NO_ROWS) || Expressions.rejectNulls(join.conditions(), nulls);
    } else if (plan instanceof Join join && join.type() != JoinRelType.FULL) {
      return inputs.get(0) == Outcome.NO_ROWS;
    }
    boolean makesRows =
        inputs.isEmpty() || (plan instanceof Aggregate aggregate && aggregate.hasEmptySet());
    return !makesRows && !inputs.contains(Outcome.ROWS);
  }

  /** A recursion may not end, and a product overflows on ordinary values. */
  private static boolean mayItselfFail(Plan plan, ImmutableBitSet nulls) {
    if (plan instanceof Positional operation) {
      return !operation.isSetOperation();
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.calls().values().stream()
          .anyMatch(call -> call.getAggregation().getName().equals("PRODUCT"));
    }
    return !(plan instanceof Window)
        && plan.expressions().stream().anyMatch(each -> Risk.whereNull(each, nulls) != Risk.NONE);
  }
}
