package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;

import io.rangefold.planner.plan.Expressions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The whole units in a difference between the sides: {@code (end - start) / unit} in integers. The
 * weeks of {@code date_diff} are one, as are its hours in a time zone and the days of an interval.
 *
 * <p>As in long subtraction, it is {@code end / unit - start / unit}, less a borrow that depends on
 * which of the two remainders is the greater.
 *
 * @param ascends a test that the difference is not negative, if it is rounded towards zero; null if
 *     it is rounded down
 */
record Quotient(JoinScope scope, RexNode end, RexNode start, long unit, @Nullable RexNode ascends) {
  /** Holds a BIGINT times any unit. */
  private static final int PRODUCT_DIGITS = 37;

  private static final int MAX_UNIT_DIGITS = 15;

  /** The quotient that an expression is, or null. */
  static @Nullable Quotient of(JoinScope scope, RexNode expression) {
    Quotient found =
        expression.isA(SqlKind.DIVIDE)
            ? ofDivision(scope, expression)
            : new TimeQuotients(scope).of(expression);
    return found != null
            && scope.isSeparable(expression)
            && found.operands().stream().noneMatch(scope::isMixed)
        ? found
        : null;
  }

  private static @Nullable Quotient ofDivision(JoinScope scope, RexNode division) {
    boolean negated = operand(division, 0).isA(SqlKind.MINUS_PREFIX);
    RexNode dividend = negated ? operand(operand(division, 0), 0) : operand(division, 0);
    BigDecimal unit = TimeDifferences.number(operand(division, 1));
    if (!SqlTypeUtil.isIntType(division.getType())
        || !dividend.isA(SqlKind.MINUS)
        || unit == null
        || unit.compareTo(BigDecimal.ONE) <= 0
        || unit.precision() > MAX_UNIT_DIGITS) {
      return null;
    }
    RexNode end = operand(dividend, negated ? 1 : 0);
    RexNode start = operand(dividend, negated ? 0 : 1);
    return scope.haveOneType(end, start) || BoundExtractor.isAlike(end.getType(), start.getType())
        ? new Quotient(
            scope, end, start, unit.longValue(), scope.call(GREATER_THAN_OR_EQUAL, end, start))
        : null;
  }

  List<RexNode> operands() {
    return List.of(end, start);
  }

  /**
   * The arms for the pairs in which neither operand is NULL.
   *
   * @param holds says whether a comparison is known
   */
  List<CaseArm> arms(RelDataType type, Predicate<RexNode> holds) {
    RexNode whole = scope.arithmetic(type, SqlKind.MINUS, floor(end), floor(start));
    if (ascends == null || holds.test(ascends)) {
      return borrowing(whole, List.of(), end, start, SqlKind.MINUS);
    } else if (holds.test(
        scope.call(LESS_THAN_OR_EQUAL, operand(ascends, 0), operand(ascends, 1)))) {
      return borrowing(whole, List.of(), start, end, SqlKind.PLUS);
    }
    return Expressions.concat(
        borrowing(whole, List.of(scope.complement(ascends)), start, end, SqlKind.PLUS),
        borrowing(whole, List.of(ascends), end, start, SqlKind.MINUS));
  }

  /** Where no subtrahend has a remainder, as with the hours of most zones, none is searched. */
  private List<CaseArm> borrowing(
      RexNode whole, List<RexNode> sign, RexNode minuend, RexNode subtrahend, SqlKind correction) {
    RexNode uneven = scope.call(GREATER_THAN, remainder(subtrahend), literal(0));
    RexNode borrows = scope.call(LESS_THAN, remainder(minuend), remainder(subtrahend));
    List<CaseArm> arms = new ArrayList<>();
    for (List<RexNode> tests :
        List.of(
            List.of(uneven, borrows),
            List.of(uneven, scope.complement(borrows)),
            List.of(scope.complement(uneven), scope.call(IS_NOT_NULL, minuend)))) {
      RexNode value =
          arms.isEmpty() ? scope.arithmetic(whole.getType(), correction, whole, literal(1)) : whole;
      arms.add(new CaseArm(Expressions.concat(sign, tests), value));
    }
    return arms;
  }

  /** A comparison of a quotient with an integer of one side, as one of its dividend; or null. */
  static @Nullable RexNode asBound(JoinScope scope, RexNode comparison) {
    boolean compares = JoinScope.isInequality(comparison) || comparison.isA(SqlKind.EQUALS);
    for (int i = 0; i < 2 && compares; i++) {
      List<Addend> own = Addend.of(scope, operand(comparison, i), node -> false);
      RexNode limit = operand(comparison, 1 - i);
      Quotient quotient = own.size() == 1 ? of(scope, own.get(0).value()) : null;
      if (quotient != null && SqlTypeUtil.isIntType(limit.getType()) && !scope.isMixed(limit)) {
        boolean negated = own.get(0).negated();
        SqlKind kind = (i == 0) != negated ? comparison.getKind() : comparison.getKind().reverse();
        return quotient.compare(
            kind, negated ? quotient.wide(SqlKind.MINUS, quotient.literal(0), limit) : limit);
      }
    }
    return null;
  }

  private RexNode compare(SqlKind kind, RexNode limit) {
    if (kind == SqlKind.EQUALS) {
      return scope.call(
          AND,
          compare(SqlKind.GREATER_THAN_OR_EQUAL, limit),
          compare(SqlKind.LESS_THAN_OR_EQUAL, limit));
    }
    boolean turnsAtLimit = kind == SqlKind.LESS_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    RexNode least = leastDividend(turnsAtLimit ? limit : wide(SqlKind.PLUS, limit, literal(1)));
    return scope.call(
        JoinScope.isLess(kind) ? LESS_THAN : GREATER_THAN_OR_EQUAL,
        scope.like(least, dividend()),
        least);
  }

  /** Times stay as they are, so that they are the keys of a search, which fails on no infinity. */
  private RexNode dividend() {
    if (SqlTypeUtil.isDate(end.getType())) {
      return scope.arithmetic(scope.type(SqlTypeName.INTEGER), SqlKind.MINUS, end, start);
    }
    return SqlTypeUtil.isDatetime(end.getType())
        ? integer(SqlKind.MINUS, end, start)
        : wide(SqlKind.MINUS, end, start);
  }

  /** The least difference whose quotient reaches a value. */
  private RexNode leastDividend(RexNode quotient) {
    RexNode multiple = wide(SqlKind.TIMES, quotient, literal(unit));
    if (ascends == null) {
      return multiple;
    }
    RexNode earlier = wide(SqlKind.MINUS, multiple, literal(unit - 1));
    BigDecimal constant = constant(multiple);
    if (constant != null) {
      return constant.signum() > 0 ? multiple : earlier;
    }
    RexNode positive = scope.call(GREATER_THAN, multiple, scope.like(multiple, literal(0)));
    return scope.choice(positive, multiple, earlier);
  }

  private RexNode floor(RexNode value) {
    RexNode rest = integer(SqlKind.MOD, number(value), literal(unit));
    RexNode truncated = integer(SqlKind.DIVIDE, number(value), literal(unit));
    return scope.choice(
        scope.call(LESS_THAN, rest, literal(0)),
        integer(SqlKind.MINUS, truncated, literal(1)),
        truncated);
  }

  /** It is a key of a search, and so must not fail on an infinite time. */
  private RexNode remainder(RexNode value) {
    RexNode rest = integer(SqlKind.MOD, value, literal(unit));
    return SqlTypeUtil.isDatetime(value.getType())
        ? rest
        : integer(SqlKind.MOD, integer(SqlKind.PLUS, rest, literal(unit)), literal(unit));
  }

  private RexNode number(RexNode value) {
    return new TimeDifferences(scope).asNumber(value);
  }

  private RexNode integer(SqlKind operator, RexNode left, RexNode right) {
    return scope.arithmetic(scope.type(SqlTypeName.BIGINT), operator, left, right);
  }

  private RexNode wide(SqlKind operator, RexNode left, RexNode right) {
    RelDataType type = scope.decimal(PRODUCT_DIGITS, 0);
    BigDecimal one = constant(left);
    BigDecimal two = constant(right);
    if (one == null || two == null) {
      return scope.arithmetic(type, operator, left, right);
    }
    BigDecimal result =
        switch (operator) {
          case PLUS -> one.add(two);
          case MINUS -> one.subtract(two);
          default -> one.multiply(two);
        };
    return scope.rex().makeExactLiteral(result, type);
  }

  private static @Nullable BigDecimal constant(RexNode value) {
    return value instanceof RexLiteral literal ? literal.getValueAs(BigDecimal.class) : null;
  }

  private RexNode literal(long value) {
    return scope.rex().makeBigintLiteral(BigDecimal.valueOf(value));
  }
}
