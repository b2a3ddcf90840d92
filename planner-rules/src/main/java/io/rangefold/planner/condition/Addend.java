package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** A signed part of a sum. */
public record Addend(RexNode value, boolean negated) {
  public Addend negate() {
    return new Addend(value, !negated);
  }

  /**
   * Takes a sum apart as far as its arithmetic is exact: that of integers, decimals, dates and
   * intervals, and the difference of two timestamps. Adding an interval to a timestamp is not,
   * since months differ in length.
   *
   * @param whole says which expressions to leave in one piece, besides the opaque ones
   */
  public static List<Addend> of(JoinScope scope, RexNode expression, Predicate<RexNode> whole) {
    return ofRounded(scope, expression, whole.or(TimeDifferences::isRounded));
  }

  /** As {@link #of}, but also through rounding: the sum merely rises and falls with its parts. */
  public static List<Addend> ofRounded(
      JoinScope scope, RexNode expression, Predicate<RexNode> whole) {
    boolean opaque = scope.isOpaque(expression);
    if (!opaque && isExactWidening(expression)) {
      return ofRounded(scope, operand(expression, 0), whole);
    } else if (opaque || whole.test(expression) || !isExactSum(expression)) {
      return List.of(new Addend(expression, false));
    }
    List<Addend> addends = new ArrayList<>();
    List<RexNode> operands = ((RexCall) expression).getOperands();
    for (int i = 0; i < operands.size(); i++) {
      boolean subtracted = !expression.isA(SqlKind.PLUS) && i == operands.size() - 1;
      ofRounded(scope, operands.get(i), whole)
          .forEach(addend -> addends.add(subtracted ? addend.negate() : addend));
    }
    return addends;
  }

  /** Whether this is a cast between exact numbers that keeps every value as it is. */
  public static boolean isExactWidening(RexNode expression) {
    if (!expression.isA(SqlKind.CAST)) {
      return false;
    }
    RelDataType from = operand(expression, 0).getType();
    RelDataType to = expression.getType();
    return SqlTypeUtil.isExactNumeric(from)
        && SqlTypeUtil.isExactNumeric(to)
        && to.getScale() >= from.getScale()
        && (SqlTypeUtil.isDecimal(to) || to.getPrecision() >= from.getPrecision());
  }

  /** Whether this is a cast of an exact number to the nearest DOUBLE. */
  public static boolean isExactAsDouble(RexNode expression) {
    return expression.isA(SqlKind.CAST)
        && expression.getType().getSqlTypeName() == SqlTypeName.DOUBLE
        && SqlTypeUtil.isExactNumeric(operand(expression, 0).getType());
  }

  /** Whether this is a sum, difference or negation that {@link #ofRounded} takes apart. */
  public static boolean isExactSum(RexNode expression) {
    if (!expression.isA(List.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.MINUS_PREFIX))) {
      return false;
    }
    RelDataType result = expression.getType();
    List<RelDataType> operands =
        ((RexCall) expression).getOperands().stream().map(RexNode::getType).toList();
    if (SqlTypeUtil.isInterval(result)) {
      SqlTypeName first = operands.get(0).getSqlTypeName();
      return first != SqlTypeName.DATE
          && operands.stream().allMatch(type -> type.getSqlTypeName() == first);
    }
    return Expressions.subtractsTimes(expression)
        ? SqlTypeUtil.isExactNumeric(result)
        : counts(result)
            && operands.stream().allMatch(type -> counts(type) && scale(type) <= scale(result));
  }

  private static boolean counts(RelDataType type) {
    return SqlTypeUtil.isExactNumeric(type) || SqlTypeUtil.isDate(type);
  }

  public static int scale(RelDataType type) {
    return SqlTypeUtil.isDecimal(type) ? type.getScale() : 0;
  }
}
