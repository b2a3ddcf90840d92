package io.rangefold.engine.function;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlReturnTypeInference;
import org.jspecify.annotations.Nullable;

/** The operator of one resolved call: its overload is chosen and its result's type known. */
public final class ScalarOperator extends SqlFunction implements ScalarTrait.Carrier {
  private final Body body;
  private final boolean safe;
  private final Draw draw;

  /** Where a call is written, and in which expansion of a macro. */
  private record Draw(SqlParserPos place, int expansion) {}

  /**
   * Makes an operator.
   *
   * @param safe whether no row can make the call fail
   */
  public ScalarOperator(String name, Body body, DataType result, boolean safe) {
    this(
        name,
        body,
        call ->
            Types.toRelType(
                call.getTypeFactory(), result, isNullable(body, call.collectOperandTypes())),
        safe,
        new Draw(SqlParserPos.ZERO, 0));
  }

  private ScalarOperator(
      String name, Body body, @Nullable SqlReturnTypeInference result, boolean safe, Draw draw) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        result,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.body = body;
    this.safe = safe;
    this.draw = draw;
  }

  /** Whether this is a built-in function that gives a new value each time, as random() does. */
  public boolean isRandom() {
    return body instanceof Routine && !isDeterministic();
  }

  /** The operator of the call that is written at a place, which equals that of no other call. */
  public ScalarOperator writtenAt(SqlParserPos place, int expansion) {
    return new ScalarOperator(
        getName(), body, getReturnTypeInference(), safe, new Draw(place, expansion));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarOperator operator
        && super.equals(other)
        && body instanceof UserFunction == operator.body instanceof UserFunction
        && (!(body instanceof Lambda) || body.equals(operator.body))
        && draw.equals(operator.draw);
  }

  @Override
  public int hashCode() {
    return 31 * super.hashCode() + draw.hashCode();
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
    return body.isDeterministic();
  }

  @Override
  public @Nullable ScalarTrait trait() {
    return body.trait();
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> body instanceof Routine && safe ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  @Override
  public boolean isStrict() {
    return body instanceof Routine && !makesNulls();
  }

  /** Whether the result may be NULL where no operand is. */
  public boolean makesNulls() {
    return makesNulls(body);
  }

  private static boolean makesNulls(Body body) {
    return body == Intrinsic.FIELD
        || body == Intrinsic.FIRST_PART
        || (body instanceof Routine routine && routine.isNullIfInfinite());
  }

  private static boolean isNullable(Body body, List<RelDataType> operands) {
    return body instanceof UserFunction
        || makesNulls(body)
        || operands.stream().anyMatch(RelDataType::isNullable);
  }
}
