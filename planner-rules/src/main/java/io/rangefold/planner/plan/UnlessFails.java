package io.rangefold.planner.plan;

import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** The functions with the trait {@link ScalarTrait#UNLESS_FAILS}. */
public final class UnlessFails extends SqlFunction implements ScalarTrait.Carrier {

  private static final UnlessFails ANY = new UnlessFails("unless_fails");
  private static final UnlessFails BOUND = new UnlessFails("unless_overflows");

  private UnlessFails(String name) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0,
        null,
        OperandTypes.BOOLEAN,
        SqlFunctionCategory.SYSTEM);
  }

  /** A test's value, or TRUE where it raises a data error. */
  public static RexNode of(RexBuilder rex, RexNode test) {
    return rex.makeCall(ANY, test);
  }

  /**
   * The same for an inequality that may yet become a join's bound. Its sum is then taken exactly,
   * and an error in one of the sum's terms is the query's.
   */
  public static RexNode ofBound(RexBuilder rex, RexNode inequality) {
    return rex.makeCall(BOUND, inequality);
  }

  /** The inequality that was given to {@link #ofBound}, or any other condition as it is. */
  public static RexNode unwrap(RexNode condition) {
    return condition instanceof RexCall call && call.getOperator().equals(BOUND)
        ? call.getOperands().get(0)
        : condition;
  }

  @Override
  public ScalarTrait trait() {
    return ScalarTrait.UNLESS_FAILS;
  }

  @Override
  public Boolean isSafeOperator() {
    return true;
  }
}
