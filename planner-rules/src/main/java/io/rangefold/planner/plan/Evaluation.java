package io.rangefold.planner.plan;

import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutor;
import org.apache.calcite.sql.SqlOperator;

/**
 * What the optimiser needs from the engine that will run its plans.
 *
 * @param constants evaluates constant expressions, and returns those that fail as they are
 * @param singleRow takes a count, raises "more than one row" if it exceeds one, and is otherwise
 *     true; it must claim not to be deterministic, so that it stays where the subquery was
 * @param unlessFails a safe operator named {@link #UNLESS_FAILS}: its operand's value, or TRUE
 *     where that raises a data error
 */
public record Evaluation(RexExecutor constants, SqlOperator singleRow, SqlOperator unlessFails) {
  public static final String UNLESS_FAILS = "unless_fails";

  public static boolean isUnlessFails(RexCall call) {
    return call.getOperator().isSafeOperator() && call.getOperator().getName().equals(UNLESS_FAILS);
  }
}
