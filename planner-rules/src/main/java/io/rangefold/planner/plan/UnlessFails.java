package io.rangefold.planner.plan;

import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** The function with the trait {@link ScalarTrait#UNLESS_FAILS}. */
public final class UnlessFails extends SqlFunction implements ScalarTrait.Carrier {

  private static final UnlessFails INSTANCE = new UnlessFails();

  private UnlessFails() {
    super(
        "unless_fails",
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0,
        null,
        OperandTypes.BOOLEAN,
        SqlFunctionCategory.SYSTEM);
  }

  /** A test's value, or TRUE where it raises a data error. */
  public static RexNode of(RexBuilder rex, RexNode test) {
    return rex.makeCall(INSTANCE, test);
  }

  /** The test within a call of this function, or any other condition as it is. */
  public static RexNode unwrap(RexNode condition) {
    return ScalarTrait.UNLESS_FAILS.holdsFor(condition)
        ? ((RexCall) condition).getOperands().get(0)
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
