package io.rangefold.planner.join;

import static io.rangefold.planner.condition.JoinScope.operand;
import static java.util.Objects.requireNonNull;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.BoundExtractor;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.join.Difference.Arithmetic;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Reads an expression over a pair as a {@link Difference} that rises with it. */
record DifferenceExtractor(JoinScope scope) {
  private static final int MAX_WORD_DIGITS = 18;

  /** Returns null if it is not one. */
  @Nullable Difference of(RexNode expression) {
    return scope.isSeparable(expression)
        ? read(new TimeDifferences(scope).asDifferences(expression))
        : null;
  }

  private @Nullable Difference read(RexNode value) {
    RexNode signed = underAbs(value);
    if (signed != null) {
      Difference inner = read(signed);
      return inner == null ? null : inner.abs();
    } else if (value.isA(SqlKind.MINUS_PREFIX)) {
      Difference inner = read(operand(value, 0));
      return inner == null ? null : inner.reversed();
    } else if (Addend.isExactWidening(value)) {
      return read(operand(value, 0));
    } else if (value.isA(SqlKind.DIVIDE)) {
      return divided(value);
    } else if (ScalarTrait.SECONDS_BETWEEN.holdsFor(value)) {
      return ofTimes(value, Arithmetic.SECONDS_OF_NANOS);
    } else if (TimeDifferences.isElapsedSeconds(value)) {
      RexNode elapsed = operand(value, 1);
      return TimeDifferences.isRounded(elapsed)
          ? null
          : ofTimes(elapsed, Arithmetic.SECONDS_OF_MICROS);
    } else if (Expressions.subtractsTimes(value)) {
      boolean rounded = TimeDifferences.isRounded(value);
      return ofTimes(value, rounded ? Arithmetic.MICROS_OF_NANOS : Arithmetic.EXACT);
    }
    return SqlTypeUtil.isApproximateNumeric(value.getType()) ? ofFloats(value) : ofSum(value);
  }

  /** The x of {@code ABS(x)}, or of {@code GREATEST(a - b, b - a)} or an exact {@code x * x}. */
  private static @Nullable RexNode underAbs(RexNode value) {
    if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(value)) {
      return operand(value, 0);
    }
    if (!(value instanceof RexCall call) || call.operands.size() != 2) {
      return null;
    }
    RexNode one = operand(call, 0);
    RexNode two = operand(call, 1);
    boolean square =
        call.isA(SqlKind.TIMES)
            && one.equals(two)
            && SqlTypeUtil.isExactNumeric(call.getType())
            && Addend.scale(call.getType()) == 2 * Addend.scale(one.getType());
    boolean opposites =
        ScalarTrait.GREATEST.holdsFor(call)
            && one.isA(SqlKind.MINUS)
            && two.isA(SqlKind.MINUS)
            && operand(one, 0).equals(operand(two, 1))
            && operand(one, 1).equals(operand(two, 0));
    return square || opposites ? one : null;
  }

  private @Nullable Difference divided(RexNode quotient) {
    BigDecimal divisor = TimeDifferences.number(operand(quotient, 1));
    Difference inner =
        divisor != null && divisor.signum() > 0 && isA(quotient, SqlTypeName.DOUBLE)
            ? read(operand(quotient, 0))
            : null;
    return inner == null || divisor == null || !isA(operand(quotient, 0), SqlTypeName.DOUBLE)
        ? null
        : inner.dividedBy(divisor.doubleValue());
  }

  /** An operand that lacks the other's nanoseconds is given them. */
  private @Nullable Difference ofTimes(RexNode call, Arithmetic arithmetic) {
    RexNode end = operand(call, 0);
    RexNode start = operand(call, 1);
    if (!isA(start, end.getType().getSqlTypeName())) {
      return null;
    }
    RexNode finer = end.getType().getPrecision() < start.getType().getPrecision() ? start : end;
    return between(scope.like(finer, end), scope.like(finer, start), arithmetic);
  }

  private @Nullable Difference ofFloats(RexNode sum) {
    SqlTypeName type = sum.getType().getSqlTypeName();
    if (!sum.isA(List.of(SqlKind.PLUS, SqlKind.MINUS))
        || !isA(operand(sum, 0), type)
        || !isA(operand(sum, 1), type)) {
      return null;
    }
    RexNode second = operand(sum, 1);
    return between(
        operand(sum, 0),
        sum.isA(SqlKind.PLUS) ? scope.call(SqlStdOperatorTable.UNARY_MINUS, second) : second,
        type == SqlTypeName.REAL ? Arithmetic.REAL : Arithmetic.DOUBLE);
  }

  private @Nullable Difference between(RexNode end, RexNode start, Arithmetic arithmetic) {
    if (scope.isOf(end, JoinSide.RIGHT) && scope.isOf(start, JoinSide.LEFT)) {
      return new Difference(end, start, arithmetic, List.of(), false, false);
    }
    return scope.isOf(end, JoinSide.LEFT) && scope.isOf(start, JoinSide.RIGHT)
        ? new Difference(start, end, arithmetic, List.of(), false, true)
        : null;
  }

  /** An exact sum. The runtime visits the pairs if the data does not fit the operands' type. */
  private @Nullable Difference ofSum(RexNode sum) {
    List<Addend> addends = Addend.of(scope, sum, node -> !scope.isMixed(node));
    List<RexNode> values = addends.stream().map(Addend::value).toList();
    if (values.stream()
        .anyMatch(value -> scope.isMixed(value) || !SqlTypeUtil.isExactNumeric(value.getType()))) {
      return null;
    }
    int scale = values.stream().mapToInt(value -> Addend.scale(value.getType())).max().orElse(0);
    if (scale > MAX_WORD_DIGITS) {
      return null;
    }
    RelDataTypeFactory types = scope.rex().getTypeFactory();
    RelDataType word =
        types.createTypeWithNullability(
            scale == 0
                ? types.createSqlType(SqlTypeName.BIGINT)
                : types.createSqlType(SqlTypeName.DECIMAL, MAX_WORD_DIGITS, scale),
            true);
    Map<JoinSide, List<Addend>> bySide =
        addends.stream().collect(Collectors.groupingBy(addend -> scope.sideOf(addend.value())));
    List<Addend> right = bySide.getOrDefault(JoinSide.RIGHT, List.of());
    boolean negated = right.get(0).negated();
    RexNode key = total(right, negated, word);
    RexNode pivot = total(bySide.getOrDefault(JoinSide.LEFT, List.of()), !negated, word);
    return new Difference(key, pivot, Arithmetic.EXACT, List.of(), false, negated);
  }

  /** A sum, or its negation, in words that have the given type's scale. */
  private RexNode total(List<Addend> addends, boolean negated, RelDataType word) {
    RexBuilder rex = scope.rex();
    RexNode total = null;
    for (Addend addend : addends) {
      RexNode value = addend.value();
      boolean subtracted = addend.negated() != negated;
      if (addends.size() == 1 && !subtracted && BoundExtractor.isAlike(value.getType(), word)) {
        return value;
      }
      RexNode cast = rex.makeAbstractCast(word, value, false);
      RexNode term =
          subtracted ? rex.makeCall(word, SqlStdOperatorTable.UNARY_MINUS, List.of(cast)) : cast;
      total =
          total == null ? term : rex.makeCall(word, SqlStdOperatorTable.PLUS, List.of(total, term));
    }
    return requireNonNull(total);
  }

  private static boolean isA(RexNode value, SqlTypeName type) {
    return value.getType().getSqlTypeName() == type;
  }
}
