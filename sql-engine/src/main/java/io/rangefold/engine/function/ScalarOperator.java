package io.rangefold.engine.function;

import io.rangefold.engine.type.Types;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;

/** The operator of one resolved call: its overload is chosen and its result's type known. */
public final class ScalarOperator extends SqlFunction {
  private final Body body;
  private final boolean safe;

  /**
   * Makes an operator.
   *
   * @param safe whether no row can make the call fail
   */
  public ScalarOperator(String name, Body body, DataType result, boolean safe) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        call ->
            Types.toRelType(
                call.getTypeFactory(), result, isNullable(body, call.collectOperandTypes())),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.body = body;
    this.safe = safe;
  }

  public Body body() {
    return body;
  }

  @Override
  public Boolean isSafeOperator() {
    return safe;
  }

  @Override
  public boolean isDeterministic() {
    return body instanceof Routine routine
        ? routine.isDeterministic()
        : body instanceof Intrinsic && body != Intrinsic.STAND_IN;
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> body instanceof Routine && safe ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  /** Whether the result may be NULL where no operand is. */
  public boolean makesNulls() {
    return makesNulls(body);
  }

  private static boolean makesNulls(Body body) {
    return body instanceof Routine routine && routine.isNullIfInfinite();
  }

  private static boolean isNullable(Body body, List<RelDataType> operands) {
    return body instanceof UserFunction
        || makesNulls(body)
        || operands.stream().anyMatch(RelDataType::isNullable);
  }
}
