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
 * @param reached gives its operand, the guard of a subquery; it too must claim not to be
 *     deterministic
 * @param raise an operator named {@link #RAISE}: it raises the error that an {@link
 *     io.rangefold.planner.logical.Attempt} gave, and is NULL for NULL
 * @param unlessFails a safe operator named {@link #UNLESS_FAILS}: its operand's value, or TRUE
 *     where that raises a data error
 */
public record Evaluation(
    RexExecutor constants,
    SqlOperator singleRow,
    SqlOperator reached,
    SqlOperator raise,
    SqlOperator unlessFails) {
  public static final String UNLESS_FAILS = "unless_fails";
  public static final String RAISE = "raise";

  /** Evaluates its last operand after the others, for each of which that one has stand-ins. */
  public static final String ONCE = "once";

  /** The value of the operand of the nearest {@link #ONCE} whose place is its own first operand. */
  public static final String STAND_IN = "stand_in";

  public static boolean isUnlessFails(RexCall call) {
    return isIntrinsic(call, UNLESS_FAILS);
  }

  public static boolean isRaise(RexCall call) {
    return call.getOperator().getName().equals(RAISE);
  }

  public static boolean isOnce(RexCall call) {
    return isIntrinsic(call, ONCE);
  }

  public static boolean isStandIn(RexCall call) {
    return isIntrinsic(call, STAND_IN);
  }

  private static boolean isIntrinsic(RexCall call, String name) {
    return call.getOperator().isSafeOperator() && call.getOperator().getName().equals(name);
  }
}
