package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.logical.Attempt;
import io.rangefold.planner.logical.WorkTables;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subquery from failing for an outer row that does not reach it, as in a branch of a CASE
 * that is not taken. The first method that applies is used, with {@code g} true where it is
 * reached:
 *
 * <pre>
 * nothing in it can fail           it is left as it is
 * it is uncorrelated               an {@link Attempt}, whose error is raised where the value is used
 * it cannot fail for NULLs         each outer column x becomes CASE WHEN g THEN x END
 * only its one value still can     that value v also becomes CASE WHEN g THEN v END
 * anything else                    Filter(reached(g)), which {@link Domain#guarded} removes
 * </pre>
 *
 * All but the last leave the joins as they would be without the guard.
 */
record SubqueryGuards(Planning planning, OuterRows rows) {

  /**
   * Whether to run a subquery as an attempt.
   *
   * @param oneValue whether it has at most one row. An attempt then costs so little that it also
   *     serves outside a branch, where a WHERE may leave no row that needs the value.
   */
  boolean defersFailure(Plan query, boolean oneValue) {
    boolean guarded = rows.isInBranch() || (oneValue && !Risk.of(query).atMost(Risk.OVERFLOW));
    return guarded && canAttempt(query) && canFail(query);
  }

  /** A recursion is never attempted, since it may not end. */
  static boolean canAttempt(Plan query) {
    return !Plans.isCorrelated(query) && !isRecursive(query);
  }

  private boolean canFail(Plan plan) {
    return new Fallibility(planning, ImmutableBitSet.of()).mayFail(plan);
  }

  /** The attempt of a subquery, whose last column is the error. */
  Projected attempt(Projected query) {
    List<Integer> outputs =
        new ArrayList<>(query.columns().stream().map(planning::copyOf).toList());
    outputs.add(planning.newColumn("error", SqlTypeName.VARCHAR));
    return new Projected(
        new Positional(
            new Attempt(LogicalValues.createOneRow(planning.cluster())), List.of(query), outputs),
        outputs);
  }

  /** A value that is evaluated once it is known that an attempt's error is NULL. */
  RexNode unlessFailed(int error, RexNode value) {
    return planning.onlyIf(
        planning.call(IS_NULL, planning.call(planning.evaluation().raise(), planning.ref(error))),
        value);
  }

  /**
   * Guards a subquery that is no attempt.
   *
   * @param oneValue whether it has at most one row, and no join condition reads that
   */
  Plan apply(Plan query, boolean oneValue) {
    RexNode reached = canFail(query) ? rows.reached() : null;
    if (reached == null) {
      return query;
    }
    Fallibility whenMasked = new Fallibility(planning, Plans.outerColumns(query));
    boolean valuesMayFail = false;
    Plan body = query;
    for (; body instanceof Compute compute; body = compute.input()) {
      valuesMayFail |= whenMasked.mayItselfFail(compute);
    }
    if (whenMasked.mayFail(body) || (valuesMayFail && !oneValue)) {
      return Filter.of(
          query,
          List.of(planning.call(planning.evaluation().reached(), rows.column("reached", reached))));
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
      return canFail(plan) ? masked(plan, reached) : plan;
    }
    Map<Integer, RexNode> values = new HashMap<>(compute.definitions());
    values.replaceAll(
        (column, value) -> Risk.isSafe(value) ? value : planning.onlyIf(reached, value));
    return Compute.of(withGuardedValues(compute.input(), reached), values);
  }

  private Plan masked(Plan plan, RexNode reached) {
    Map<Integer, RexNode> masks = new HashMap<>();
    for (int column : Plans.outerColumns(plan)) {
      masks.put(column, planning.onlyIf(reached, planning.ref(column)));
    }
    return Plans.replaceOuter(plan, masks);
  }

  private static boolean isRecursive(Plan query) {
    List<Plan> operators = new ArrayList<>();
    Plans.forEach(query, operators::add);
    Plans.readers(query).keySet().forEach(subplan -> Plans.forEach(subplan.plan(), operators::add));
    return operators.stream()
        .anyMatch(plan -> plan instanceof Table table && WorkTables.areRead(table.source()));
  }
}
