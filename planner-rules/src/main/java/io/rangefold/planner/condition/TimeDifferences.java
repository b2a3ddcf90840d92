package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Restates the time between two sides as an exact difference, which {@link Addend} can take apart.
 *
 * <pre>
 * date_diff('day', b.ts, a.ts)                 date_diff('day', epoch, a.ts) - date_diff('day', epoch, b.ts)
 * EXTRACT(EPOCH FROM a.ts - b.ts) / 60 &lt; 5     a.ts - b.ts &lt; INTERVAL '300' SECOND
 * </pre>
 */
public record TimeDifferences(JoinScope scope) {
  /** A difference of timestamps that has a DECIMAL type of this size counts microseconds. */
  public static final int EXACT_DIGITS = 30;

  public static final int EXACT_SCALE = 3;

  static final int MICROSECOND_DIGITS = 6;

  /**
   * The units whose boundaries date_diff counts, the same whatever the start's time zone offset.
   */
  private static final Pattern COUNTED_UNIT =
      Pattern.compile(
          "(?i)((micro|milli|m|u)?sec(ond)?|day|mon(th)?|quarter|year|yr|decade)s?|[mu]?s|d|y|qtr|"
              + "centur(y|ies)|millenni(um|a)");

  private static final Pattern NANOSECOND = Pattern.compile("(?i)nanoseconds?|ns");

  /** Below this, a microsecond more changes a double by more than the divisions' roundings. */
  private static final BigDecimal MAX_SECONDS = BigDecimal.valueOf(1 << 29);

  private static final long MAX_NANOS = 1L << 62;
  private static final int MAX_DIVISIONS = 3;

  /**
   * Whether this is a difference whose type, an interval, lacks the nanoseconds of its operands.
   */
  public static boolean isRounded(RexNode value) {
    return Expressions.subtractsTimes(value)
        && SqlTypeUtil.isInterval(value.getType())
        && (hasNanos(operand(value, 0)) || hasNanos(operand(value, 1)));
  }

  static boolean hasNanos(RexNode time) {
    return time.getType().getPrecision() > MICROSECOND_DIGITS;
  }

  /** The expression, with each date_diff between the sides as a difference. */
  public RexNode asDifferences(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return !scope.isOpaque(call) && countsBoundaries(call) && scope.isMixed(call)
                ? difference(call)
                : super.visitCall(call);
          }
        });
  }

  private static boolean countsBoundaries(RexCall call) {
    if (!ScalarTrait.DATE_DIFFERENCE.holdsFor(call)) {
      return false;
    }
    String unit = text(operand(call, 0));
    List<RexNode> times = Util.skip(call.getOperands());
    if (Expressions.columns(times.get(0)).isEmpty()) {
      // It counts from a constant already.
      return false;
    } else if (NANOSECOND.matcher(unit).matches()) {
      // The nanoseconds since 1970 of any other time might overflow.
      return times.stream().allMatch(TimeDifferences::hasNanos)
          && times.get(0).getType().getSqlTypeName() == times.get(1).getType().getSqlTypeName();
    }
    return times.stream().noneMatch(time -> time.getType().getSqlTypeName() == SqlTypeName.TIME)
        && (COUNTED_UNIT.matcher(unit).matches()
            || (TimeQuotients.dependsOnOffset(unit)
                && times.stream().noneMatch(TimeDifferences::isZoned)));
  }

  static boolean isZoned(RexNode time) {
    return time.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
  }

  private RexNode difference(RexCall call) {
    RexNode unit = operand(call, 0);
    return scope
        .rex()
        .makeCall(
            call.getType(),
            SqlStdOperatorTable.MINUS,
            List.of(
                sinceEpoch(call, unit, operand(call, 2)),
                sinceEpoch(call, unit, operand(call, 1))));
  }

  /** The same call from the start of 1970 to a time. */
  RexNode sinceEpoch(RexCall dateDiff, RexNode unit, RexNode time) {
    return dateDiff.clone(dateDiff.getType(), List.of(unit, epoch(operand(dateDiff, 1)), time));
  }

  /** The start of 1970, with a zone if the model has one. */
  private RexNode epoch(RexNode model) {
    TimestampString start = TimestampString.fromMillisSinceEpoch(0);
    return isZoned(model)
        ? scope.rex().makeTimestampWithLocalTimeZoneLiteral(start, 0)
        : scope.rex().makeTimestampLiteral(start, 0);
  }

  /**
   * A date as days and a time as microseconds, of which only differences will count. An infinite
   * one fails. A number stays as it is.
   */
  public RexNode asNumber(RexNode value) {
    RexBuilder rex = scope.rex();
    if (!SqlTypeUtil.isDatetime(value.getType())) {
      return value;
    } else if (SqlTypeUtil.isDate(value.getType())) {
      RexNode epoch = rex.makeDateLiteral(DateString.fromDaysSinceEpoch(0));
      return scope.arithmetic(scope.type(SqlTypeName.INTEGER), SqlKind.MINUS, value, epoch);
    }
    boolean dated = value.getType().getSqlTypeName() != SqlTypeName.TIME;
    return micros(value, dated ? epoch(value) : rex.makeTimeLiteral(new TimeString(0, 0, 0), 0));
  }

  /** The exact microseconds of a number of seconds between two times; null for anything else. */
  public @Nullable RexNode microsOfSeconds(RexNode seconds) {
    if (ScalarTrait.SECONDS_BETWEEN.holdsFor(seconds)) {
      return micros(operand(seconds, 0), operand(seconds, 1));
    }
    return isElapsedSeconds(seconds) ? microsOfInterval(operand(seconds, 1)) : null;
  }

  /** The microseconds of an interval that is exactly the time between two others; else null. */
  public @Nullable RexNode microsOfInterval(RexNode interval) {
    boolean negated = interval.isA(SqlKind.MINUS_PREFIX);
    RexNode difference = negated ? operand(interval, 0) : interval;
    return Expressions.subtractsTimes(difference) && !isRounded(difference)
        ? micros(operand(difference, negated ? 1 : 0), operand(difference, negated ? 0 : 1))
        : null;
  }

  private RexNode micros(RexNode end, RexNode start) {
    RelDataType type =
        hasNanos(end) || hasNanos(start)
            ? scope.decimal(EXACT_DIGITS, EXACT_SCALE)
            : scope.type(SqlTypeName.BIGINT);
    return scope.arithmetic(type, SqlKind.MINUS, end, start);
  }

  /** A comparison of seconds or of a {@link Quotient} as one of a difference; else null. */
  @Nullable RexNode asBound(RexNode comparison) {
    RexNode intervals = asIntervals(comparison);
    return intervals != null ? intervals : Quotient.asBound(scope, comparison);
  }

  /** A comparison of seconds with a constant as one of intervals, or null if it is not that. */
  private @Nullable RexNode asIntervals(RexNode comparison) {
    for (int i = 0; i < 2 && JoinScope.isInequality(comparison); i++) {
      BigDecimal limit = number(operand(comparison, 1 - i));
      if (limit != null) {
        SqlKind kind = i == 0 ? comparison.getKind() : comparison.getKind().reverse();
        return compare(operand(comparison, i), kind, limit, List.of());
      }
    }
    return null;
  }

  /** Restates {@code value / divisors[0] / divisors[1] ... kind limit}. */
  private @Nullable RexNode compare(
      RexNode value, SqlKind kind, BigDecimal limit, List<BigDecimal> divisors) {
    BigDecimal divisor = value.isA(SqlKind.DIVIDE) ? number(operand(value, 1)) : null;
    if (divisor != null
        && divisor.signum() > 0
        && isWhole(divisor)
        && divisors.size() < MAX_DIVISIONS) {
      return compare(
          operand(value, 0), kind, limit, Expressions.concat(List.of(divisor), divisors));
    } else if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(value)) {
      RexNode above = compare(operand(value, 0), kind, limit, divisors);
      RexNode below = compare(operand(value, 0), kind.reverse(), limit.negate(), divisors);
      return above == null || below == null
          ? null
          : scope.call(
              JoinScope.isLess(kind) ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
              above,
              below);
    } else if (ScalarTrait.SECONDS_BETWEEN.holdsFor(value)) {
      return compareNanos((RexCall) value, kind, limit.doubleValue(), divisors);
    }
    BigDecimal seconds = divisors.stream().reduce(limit, BigDecimal::multiply);
    if (!isElapsedSeconds(value) || !isWhole(seconds) || seconds.abs().compareTo(MAX_SECONDS) > 0) {
      return null;
    }
    RexNode elapsed = operand(value, 1);
    RexNode interval = scope.rex().makeLiteral(seconds.movePointRight(3), elapsed.getType());
    return scope.call(RexUtil.op(kind), elapsed, interval);
  }

  /**
   * A double cannot tell nanoseconds apart for long, so this searches for the difference at which
   * the comparison turns, with the same roundings as the query.
   */
  private @Nullable RexNode compareNanos(
      RexCall seconds, SqlKind kind, double limit, List<BigDecimal> divisors) {
    boolean turnsAtLimit = kind == SqlKind.LESS_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
    long before = -MAX_NANOS;
    long turn = MAX_NANOS;
    while (before + 1 < turn) {
      long middle = (before + turn) >> 1;
      double value = (double) middle / 1e9;
      for (BigDecimal divisor : divisors) {
        value /= divisor.doubleValue();
      }
      if (value > limit || (value == limit && turnsAtLimit)) {
        turn = middle;
      } else {
        before = middle;
      }
    }
    if (before == -MAX_NANOS || turn == MAX_NANOS) {
      return null;
    }
    RelDataTypeFactory types = scope.rex().getTypeFactory();
    RelDataType micros = types.createSqlType(SqlTypeName.DECIMAL, EXACT_DIGITS, EXACT_SCALE);
    return scope.call(
        JoinScope.isLess(kind)
            ? SqlStdOperatorTable.LESS_THAN
            : SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
        scope
            .rex()
            .makeCall(
                types.createTypeWithNullability(micros, true),
                SqlStdOperatorTable.MINUS,
                seconds.getOperands()),
        scope.rex().makeExactLiteral(BigDecimal.valueOf(turn, EXACT_SCALE), micros));
  }

  /** Only a difference of times is sure to have no months, whose seconds are not their order. */
  public static boolean isElapsedSeconds(RexNode value) {
    return ScalarTrait.DATE_PART.holdsFor(value)
        && text(operand(value, 0)).equalsIgnoreCase("epoch")
        && Expressions.subtractsTimes(operand(value, 1))
        && SqlTypeUtil.isInterval(operand(value, 1).getType());
  }

  private static boolean isWhole(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0;
  }

  /** The value of a finite numeric literal, as a double has it. */
  public static @Nullable BigDecimal number(RexNode node) {
    return node instanceof RexLiteral literal
            && SqlTypeUtil.isNumeric(literal.getType())
            && literal.getValue() instanceof Number value
            && Double.isFinite(value.doubleValue())
        ? new BigDecimal(value.doubleValue())
        : null;
  }

  static String text(RexNode node) {
    return node instanceof RexLiteral literal && SqlTypeUtil.isCharacter(literal.getType())
        ? String.valueOf(literal.getValueAs(String.class))
        : "";
  }
}
