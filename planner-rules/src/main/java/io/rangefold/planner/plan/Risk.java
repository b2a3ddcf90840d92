package io.rangefold.planner.plan;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** What may go wrong if an expression is evaluated on other rows than the query says. */
public enum Risk {
  /** Nothing. */
  NONE,
  /** Arithmetic fails, but only at the ends of a type's range. */
  OVERFLOW,
  /** Ordinary values fail, as in a division or a cast from text. */
  ERROR,
  /** Each evaluation counts, as with {@code random()}. */
  VOLATILE;

  private static final int MAX_PRECISION = 38;

  public static Risk of(RexNode expression) {
    return whereNull(expression, ImmutableBitSet.of());
  }

  /** The risk on a row in which some columns are NULL, and so keep operators from being applied. */
  public static Risk whereNull(RexNode expression, ImmutableBitSet nulls) {
    return of(expression, false, nulls);
  }

  /**
   * A difference of times fails at infinity, which is an ordinary value. Within a comparison it
   * counts as an overflow, since joins make a bound of it, which is not subtracted.
   */
  private static Risk of(RexNode expression, boolean compared, ImmutableBitSet nulls) {
    if (!(expression instanceof RexCall call)
        || ScalarTrait.UNLESS_FAILS.holdsFor(call)
        || ScalarTrait.STAND_IN.holdsFor(call)) {
      return NONE;
    }
    if (!call.getOperator().isDeterministic()) {
      return VOLATILE;
    }
    Risk own = !compared && Expressions.subtractsTimes(call) ? ERROR : ofOperator(call);
    // Arithmetic on parameters or now() is the same for every row, so no row is to blame for it.
    boolean blameless = own == OVERFLOW && Expressions.columns(call).isEmpty();
    boolean skipped = own != NONE && !nulls.isEmpty() && Strong.isNull(call, nulls);
    Risk risk = blameless || skipped ? NONE : own;
    for (RexNode operand : call.getOperands()) {
      risk =
          risk.max(
              of(
                  operand,
                  compared || call.isA(SqlKind.COMPARISON) || call.isA(SqlKind.SEARCH),
                  nulls));
    }
    return risk;
  }

  public static Risk of(List<RexNode> expressions) {
    Risk risk = NONE;
    for (RexNode expression : expressions) {
      risk = risk.max(of(expression));
    }
    return risk;
  }

  /** The greatest risk in a plan, subplans aside. */
  public static Risk of(Plan plan) {
    Risk risk = plan instanceof Window ? NONE : of(plan.expressions());
    for (Plan input : plan.inputs()) {
      risk = risk.max(of(input));
    }
    return risk;
  }

  /** The names of the functions that make some expressions {@link #VOLATILE}, for EXPLAIN. */
  public static String volatileFunctions(List<RexNode> expressions) {
    Set<String> names = new TreeSet<>();
    new RexVisitorImpl<Void>(true) {
      @Override
      public Void visitCall(RexCall call) {
        if (!call.getOperator().isDeterministic() && !ScalarTrait.STAND_IN.holdsFor(call)) {
          names.add(call.getOperator().getName());
        }
        return super.visitCall(call);
      }
    }.visitEach(expressions);
    return String.join(", ", names);
  }

  public static boolean isSafe(RexNode expression) {
    return of(expression) == NONE;
  }

  public boolean atMost(Risk limit) {
    return compareTo(limit) <= 0;
  }

  private Risk max(Risk other) {
    return atMost(other) ? other : this;
  }

  private static Risk ofOperator(RexCall call) {
    if (ScalarTrait.RAISE.holdsFor(call)) {
      // A subquery seldom fails, so a condition that has its value must not wait for every join.
      return OVERFLOW;
    }
    if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(call)) {
      return holdsAnyResult(call.getType()) ? NONE : OVERFLOW;
    }
    return switch (call.getKind()) {
      case AND, OR, NOT, CASE, COALESCE, SEARCH, SAFE_CAST -> NONE;
      case EQUALS, NOT_EQUALS, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> NONE;
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL -> NONE;
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE -> NONE;
      case PLUS, MINUS, TIMES, MINUS_PREFIX ->
          holdsAnyResult(call.getType()) && !Expressions.subtractsTimes(call) ? NONE : OVERFLOW;
      case DIVIDE, MOD -> isHarmlessDivisor(call.getOperands().get(1)) ? NONE : ERROR;
      case CAST -> ofCast(call.getOperands().get(0).getType(), call.getType());
      default -> call.getOperator().isSafeOperator() ? NONE : ERROR;
    };
  }

  /** A decimal result has room for every value until its precision is capped. */
  private static boolean holdsAnyResult(RelDataType type) {
    return SqlTypeUtil.isApproximateNumeric(type)
        || (SqlTypeUtil.isDecimal(type) && type.getPrecision() < MAX_PRECISION);
  }

  private static boolean isHarmlessDivisor(RexNode divisor) {
    return divisor instanceof RexLiteral literal
        && SqlTypeUtil.isNumeric(literal.getType())
        && literal.getValue() instanceof Number value
        && value.doubleValue() >= 1;
  }

  private static Risk ofCast(RelDataType from, RelDataType to) {
    if (SqlTypeUtil.isCharacter(to)) {
      boolean unbounded = to.getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED;
      return unbounded && !SqlTypeUtil.isBinary(from) ? NONE : ERROR;
    } else if (SqlTypeUtil.isExactNumeric(from) && SqlTypeUtil.isExactNumeric(to)) {
      return widens(from, to) ? NONE : OVERFLOW;
    } else if (SqlTypeUtil.isApproximateNumeric(to) && SqlTypeUtil.isNumeric(from)) {
      return from.getSqlTypeName() == SqlTypeName.DOUBLE ? OVERFLOW : NONE;
    } else if (SqlTypeUtil.isDatetime(from) && SqlTypeUtil.isDatetime(to)) {
      return to.getSqlTypeName() == SqlTypeName.DATE ? NONE : OVERFLOW;
    }
    return SqlTypeUtil.isBoolean(from) ? NONE : ERROR;
  }

  private static boolean widens(RelDataType from, RelDataType to) {
    int spareDigits = (to.getPrecision() - to.getScale()) - (from.getPrecision() - from.getScale());
    // An integer type holds only some of the values that have its number of digits.
    boolean sameDigitsFit = SqlTypeUtil.isDecimal(to) && to.getScale() >= from.getScale();
    return spareDigits > 0 || (spareDigits == 0 && sameDigitsFit);
  }
}
