package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.Operands.operand;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Restates the time between two sides as an exact difference, which {@link Addend} can take apart.
 *
 * <pre>
 * date_diff('day', b.ts, a.ts)                 date_diff('day', epoch, a.ts) - date_diff('day', epoch, b.ts)
 * EXTRACT(EPOCH FROM a.ts - b.ts) / 60 &lt; 5     a.ts - b.ts &lt; INTERVAL '300' SECOND
 * </pre>
 */
public record Durations(Operands operands) {
  /** The units in which date_diff counts boundaries. Weeks are whole spans of seven days. */
  private static final Pattern COUNTED_UNIT =
      Pattern.compile("(?i)((micro|milli)?second|minute|hour|day|month|quarter|year)s?");

  /** Below this, a microsecond more changes a double by more than the divisions' roundings. */
  private static final BigDecimal MAX_SECONDS = BigDecimal.valueOf(1 << 29);

  private static final int MAX_DIVISIONS = 3;

  /** The expression, with each date_diff between the sides as a difference. */
  public RexNode asDifferences(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            return countsBoundaries(call) && operands.isMixed(call)
                ? difference(call)
                : super.visitCall(call);
          }
        });
  }

  private static boolean countsBoundaries(RexCall call) {
    return Operands.isCallTo(call, "date_diff", "datediff")
        && COUNTED_UNIT.matcher(text(operand(call, 0))).matches()
        && call.getOperands().stream()
            .skip(1)
            .map(time -> time.getType().getSqlTypeName())
            .allMatch(type -> type == SqlTypeName.DATE || type == SqlTypeName.TIMESTAMP);
  }

  private RexNode difference(RexCall call) {
    RexNode epoch = operands.rex().makeTimestampLiteral(TimestampString.fromMillisSinceEpoch(0), 0);
    List<RexNode> counts =
        List.of(operand(call, 2), operand(call, 1)).stream()
            .<RexNode>map(
                time -> call.clone(call.getType(), List.of(operand(call, 0), epoch, time)))
            .toList();
    return operands.rex().makeCall(call.getType(), SqlStdOperatorTable.MINUS, counts);
  }

  /** A comparison of seconds with a constant as one of intervals, or null if it is not that. */
  @Nullable RexNode asIntervals(RexNode comparison) {
    for (int i = 0; i < 2 && Operands.isInequality(comparison); i++) {
      BigDecimal limit = number(operand(comparison, 1 - i));
      if (limit != null) {
        SqlKind kind = i == 0 ? comparison.getKind() : comparison.getKind().reverse();
        return compare(operand(comparison, i), kind, limit, 0);
      }
    }
    return null;
  }

  private @Nullable RexNode compare(RexNode value, SqlKind kind, BigDecimal limit, int divisions) {
    BigDecimal divisor = value.isA(SqlKind.DIVIDE) ? number(operand(value, 1)) : null;
    if (divisor != null && divisor.signum() > 0 && isWhole(divisor) && divisions < MAX_DIVISIONS) {
      return compare(operand(value, 0), kind, limit.multiply(divisor), divisions + 1);
    } else if (Operands.isCallTo(value, "abs")) {
      RexNode above = compare(operand(value, 0), kind, limit, divisions);
      RexNode below = compare(operand(value, 0), kind.reverse(), limit.negate(), divisions);
      return above == null || below == null
          ? null
          : operands.call(
              Operands.isLess(kind) ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
              above,
              below);
    } else if (!isElapsedSeconds(value)
        || !isWhole(limit)
        || limit.abs().compareTo(MAX_SECONDS) > 0) {
      return null;
    }
    RexNode elapsed = operand(value, 1);
    RexNode interval = operands.rex().makeLiteral(limit.movePointRight(3), elapsed.getType());
    return operands.call(RexUtil.op(kind), elapsed, interval);
  }

  /** Only a difference of times is sure to have no months, whose seconds are not their order. */
  private static boolean isElapsedSeconds(RexNode value) {
    return Operands.isCallTo(value, "date_part")
        && text(operand(value, 0)).equalsIgnoreCase("epoch")
        && operand(value, 1).isA(SqlKind.MINUS)
        && SqlTypeUtil.isInterval(operand(value, 1).getType())
        && SqlTypeUtil.isDatetime(operand(operand(value, 1), 0).getType());
  }

  private static boolean isWhole(BigDecimal number) {
    return number.stripTrailingZeros().scale() <= 0;
  }

  private static @Nullable BigDecimal number(RexNode node) {
    return node instanceof RexLiteral literal
            && SqlTypeUtil.isNumeric(literal.getType())
            && literal.getValue() instanceof Number value
            && Double.isFinite(value.doubleValue())
        ? new BigDecimal(value.doubleValue())
        : null;
  }

  private static String text(RexNode node) {
    return node instanceof RexLiteral literal && SqlTypeUtil.isCharacter(literal.getType())
        ? String.valueOf(literal.getValueAs(String.class))
        : "";
  }
}
