package io.rangefold.planner.fold;

import static java.util.Objects.requireNonNull;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A DOUBLE as a product of factors that read one side each, and of at most two that read both. In
 * {@code a.side * (b.mid - a.px) / a.px} the difference reads both.
 *
 * @param plain the factors of one side, and the constants
 */
record Factors(List<Factor> plain, List<Factor> mixed) {
  /** With more, the roundings of two orders of multiplication could differ by too much. */
  private static final int MAX_FACTORS = 5;

  /** A product of so many moderate doubles and one small one neither overflows nor underflows. */
  private static final int MAX_LARGE_FACTORS = 4;

  private static final int SMALL_EXPONENT = 130;

  record Factor(RexNode value, boolean divides) {}

  /** Returns null if the expression is no such product. */
  static @Nullable Factors of(JoinScope scope, RexNode expression) {
    List<Factor> all = new ArrayList<>();
    boolean negated = collect(scope, new Factor(expression, false), value -> value, all);
    List<Factor> mixed = all.stream().filter(factor -> scope.isMixed(factor.value)).toList();
    long large =
        all.stream()
            .filter(
                factor -> !isSmallLiteral(factor.value) && !Addend.isExactAsDouble(factor.value))
            .count();
    if (mixed.size() > 2
        || all.size() > MAX_FACTORS
        || large > MAX_LARGE_FACTORS
        || !all.stream().allMatch(factor -> isDouble(factor.value))) {
      return null;
    }
    all.removeAll(mixed);
    if (negated) {
      all.add(new Factor(scope.literal(-1), false));
    }
    return new Factors(all, mixed);
  }

  /**
   * Returns whether the product of the factors that it adds must be negated.
   *
   * @param magnitude takes the absolute value, within a call of ABS; otherwise it does nothing
   */
  private static boolean collect(
      JoinScope scope, Factor factor, UnaryOperator<RexNode> magnitude, List<Factor> all) {
    RexNode value = factor.value;
    if (isDouble(value) && scope.isMixed(value)) {
      RexCall call = (RexCall) value;
      Factor first = new Factor(call.operands.get(0), factor.divides);
      Factor last =
          new Factor(
              call.operands.get(call.operands.size() - 1),
              factor.divides != call.isA(SqlKind.DIVIDE));
      if (call.isA(List.of(SqlKind.TIMES, SqlKind.DIVIDE))) {
        return collect(scope, first, magnitude, all) != collect(scope, last, magnitude, all);
      } else if (call.isA(SqlKind.MINUS_PREFIX)
          || (call.isA(List.of(SqlKind.PLUS, SqlKind.MINUS)) && JoinScope.isZero(first.value))) {
        return collect(scope, last, magnitude, all) == call.isA(SqlKind.PLUS);
      } else if (ScalarTrait.POWER.holdsFor(call)
          && isSmallLiteral(last.value)
          && valueOf(last.value) == 2) {
        Factor base = new Factor(scope.like(call, first.value), factor.divides);
        collect(scope, base, part -> part, all);
        collect(scope, base, part -> part, all);
        return false;
      } else if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(call)) {
        collect(scope, first, part -> magnitudeOf(scope, call, part), all);
        return false;
      }
    }
    all.add(new Factor(magnitude.apply(value), factor.divides));
    return false;
  }

  private static RexNode magnitudeOf(JoinScope scope, RexCall abs, RexNode value) {
    return isSmallLiteral(value)
        ? scope.literal(Math.abs(valueOf(value)))
        : abs.clone(abs.getType(), List.of(value));
  }

  /** The product of some factors, which is 1 if there are none. Literals are multiplied now. */
  static RexNode product(JoinScope scope, List<Factor> factors) {
    RexNode product = scope.literal(1);
    for (Factor factor : factors.stream().sorted(Comparator.comparing(Factor::divides)).toList()) {
      if (isSmallLiteral(product) && isSmallLiteral(factor.value)) {
        double own = valueOf(factor.value);
        product = scope.literal(factor.divides ? valueOf(product) / own : valueOf(product) * own);
      } else if (isOne(product) && !factor.divides) {
        product = factor.value;
      } else if (!isOne(factor.value)) {
        SqlKind operator = factor.divides ? SqlKind.DIVIDE : SqlKind.TIMES;
        product = scope.arithmetic(product.getType(), operator, product, factor.value);
      }
    }
    return product;
  }

  static boolean isDouble(RexNode expression) {
    return expression.getType().getSqlTypeName() == SqlTypeName.DOUBLE;
  }

  static boolean isOne(RexNode value) {
    return isSmallLiteral(value) && valueOf(value) == 1;
  }

  /** Whether this is a literal, not zero, that is no more extreme than an exact number can be. */
  static boolean isSmallLiteral(RexNode value) {
    BigDecimal number = TimeDifferences.number(value);
    return number != null && Math.abs(Math.getExponent(number.doubleValue())) <= SMALL_EXPONENT;
  }

  static double valueOf(RexNode literal) {
    return requireNonNull(TimeDifferences.number(literal)).doubleValue();
  }
}
