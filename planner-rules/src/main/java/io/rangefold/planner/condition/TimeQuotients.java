package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static io.rangefold.planner.condition.TimeDifferences.hasNanos;
import static io.rangefold.planner.condition.TimeDifferences.isZoned;
import static io.rangefold.planner.condition.TimeDifferences.text;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Recognises the functions of two times that are a {@link Quotient}. */
record TimeQuotients(JoinScope scope) {
  private enum Unit {
    MILLISECOND("(milli|m)sec(ond)?s?|ms", Duration.ofMillis(1)),
    SECOND("sec(ond)?s?|s", Duration.ofSeconds(1)),
    MINUTE("min(ute)?s?|m", Duration.ofMinutes(1)),
    HOUR("(hour|hr)s?|h", Duration.ofHours(1)),
    DAY("days?|d", Duration.ofDays(1)),
    WEEK("weeks?|w", Duration.ofDays(7));

    private final Pattern names;
    private final long micros;

    Unit(String names, Duration length) {
      this.names = Pattern.compile(names, Pattern.CASE_INSENSITIVE);
      micros = length.toNanos() / 1000;
    }

    static @Nullable Unit named(String name) {
      return Arrays.stream(values())
          .filter(unit -> unit.names.matcher(name).matches())
          .findAny()
          .orElse(null);
    }
  }

  /** Whether a unit is elapsed time, of which a zone's offset need not be a multiple. */
  static boolean dependsOnOffset(String unit) {
    Unit known = Unit.named(unit);
    return known == Unit.MINUTE || known == Unit.HOUR;
  }

  @Nullable Quotient of(RexNode expression) {
    if (ScalarTrait.INTERVAL_PART.holdsFor(expression)) {
      return Unit.named(text(operand(expression, 0))) == Unit.DAY
          ? daysOf(operand(expression, 1))
          : null;
    }
    boolean counts = ScalarTrait.DATE_DIFFERENCE.holdsFor(expression);
    Unit unit =
        counts || ScalarTrait.WHOLE_UNITS.holdsFor(expression)
            ? Unit.named(text(operand(expression, 0)))
            : null;
    if (unit == null) {
      return null;
    }
    RexCall call = (RexCall) expression;
    if (!counts) {
      return wholeUnits(call, unit);
    }
    return unit == Unit.WEEK ? weeks(call) : zonedBoundaries(call, unit);
  }

  private @Nullable Quotient daysOf(RexNode interval) {
    if (!Expressions.subtractsTimes(interval) || TimeDifferences.isRounded(interval)) {
      return null;
    }
    RexNode end = operand(interval, 0);
    RexNode start = operand(interval, 1);
    return scope.haveOneType(end, start)
        ? new Quotient(scope, end, start, Unit.DAY.micros, ascends(end, start))
        : null;
  }

  /** In a time zone, days differ in length. */
  private @Nullable Quotient wholeUnits(RexCall call, Unit unit) {
    RexNode start = operand(call, 1);
    RexNode end = operand(call, 2);
    if (!scope.haveOneType(start, end)
        || hasNanos(start)
        || (isZoned(start) && unit.compareTo(Unit.DAY) >= 0)) {
      return null;
    }
    return new Quotient(
        scope,
        since(call, "microsecond", end),
        since(call, "microsecond", start),
        unit.micros,
        ascends(end, start));
  }

  /** The weeks of date_diff are whole spans of seven days. A local date can go backwards. */
  private Quotient weeks(RexCall call) {
    RexNode start = operand(call, 1);
    RexNode end = operand(call, 2);
    RexNode first = since(call, "day", start);
    RexNode last = since(call, "day", end);
    boolean ordered = !isZoned(start) && scope.haveOneType(start, end);
    return new Quotient(
        scope,
        last,
        first,
        Unit.WEEK.micros / Unit.DAY.micros,
        ordered ? ascends(end, start) : ascends(last, first));
  }

  /**
   * In a time zone, the hours and minutes of date_diff begin where they do at the start's offset.
   */
  private @Nullable Quotient zonedBoundaries(RexCall call, Unit unit) {
    RexNode start = operand(call, 1);
    RexNode end = operand(call, 2);
    if (!isZoned(start) || !isZoned(end) || !dependsOnOffset(text(operand(call, 0)))) {
      return null;
    }
    RelDataType local =
        scope
            .rex()
            .getTypeFactory()
            .createSqlType(SqlTypeName.TIMESTAMP, TimeDifferences.MICROSECOND_DIGITS);
    RexNode past =
        scope.arithmetic(
            call.getType(),
            SqlKind.MOD,
            scope.rex().makeAbstractCast(scope.nullable(local), start, false),
            scope.rex().makeBigintLiteral(BigDecimal.valueOf(unit.micros)));
    RexNode boundary =
        scope.arithmetic(call.getType(), SqlKind.MINUS, since(call, "microsecond", start), past);
    return new Quotient(scope, since(call, "microsecond", end), boundary, unit.micros, null);
  }

  private RexNode since(RexCall call, String unit, RexNode time) {
    RexNode name = scope.rex().makeLiteral(unit, operand(call, 0).getType(), true);
    return new TimeDifferences(scope).sinceEpoch(call, name, time);
  }

  private RexNode ascends(RexNode end, RexNode start) {
    return scope.call(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, end, start);
  }
}
