package io.rangefold.engine.typing;

import static io.rangefold.runtime.type.DataType.BIGINT;
import static io.rangefold.runtime.type.DataType.DATE;
import static io.rangefold.runtime.type.DataType.DOUBLE;
import static io.rangefold.runtime.type.DataType.INTEGER;
import static io.rangefold.runtime.type.DataType.INTERVAL;
import static io.rangefold.runtime.type.DataType.TIME;
import static io.rangefold.runtime.type.DataType.TIMESTAMP;

import io.rangefold.engine.function.Constants;
import io.rangefold.engine.type.Coercion;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** {@code + - * / %} on numbers, dates, times and intervals. */
public record Arithmetic(Casts casts) {
  private static final Pattern DATE_OR_TIME =
      Pattern.compile("(?i)\\s*(\\d{4}-\\d+-\\d+|[-+]?infinity).*");

  /** Applies PLUS, MINUS, MULTIPLY, DIVIDE or MOD. */
  public RexNode apply(SqlOperator operator, RexNode first, RexNode second) {
    SqlKind kind = operator.getKind();
    RexNode left = typed(kind, first, second, true);
    RexNode right = typed(kind, second, left, false);
    RexNode result;
    if (Coercion.isNumber(Types.of(left)) && Coercion.isNumber(Types.of(right))) {
      result = onNumbers(operator, left, right);
    } else {
      result = onTimes(operator, left, right);
      if (result == null && (kind == SqlKind.PLUS || kind == SqlKind.TIMES)) {
        result = onTimes(operator, right, left);
      }
    }
    if (result == null) {
      String symbol = kind == SqlKind.MOD ? "%" : operator.getName();
      throw noOperator(Casts.describe(first) + " " + symbol + " " + Casts.describe(second));
    }
    return result;
  }

  /** Applies a sign. */
  public RexNode signed(boolean negative, RexNode operand) {
    RexNode value = Casts.isUntyped(operand) ? casts.to(operand, INTEGER) : operand;
    DataType type = Types.of(value);
    if (!Coercion.isNumber(type) && !type.equals(INTERVAL)) {
      throw noOperator((negative ? "-" : "+") + Casts.describe(operand));
    }
    return negative ? casts.call(type, SqlStdOperatorTable.UNARY_MINUS, List.of(value)) : value;
  }

  private RexNode typed(SqlKind kind, RexNode operand, RexNode other, boolean isFirst) {
    if (!Casts.isUntyped(operand)) {
      return operand;
    }
    DataType time = Casts.isUntyped(other) ? null : asTime(kind, Types.of(other), isFirst);
    if (time != null && isFirst && kind == SqlKind.MINUS && time.equals(Types.of(other))) {
      // Nothing but a time has a time subtracted from it.
      return casts.to(operand, Constants.typeFor(time, operand));
    }
    DataType likely = guess(kind, operand, other);
    return casts.to(
        operand,
        time != null && operand instanceof RexDynamicParam parameter
            ? casts.guesses().choose(parameter.getIndex(), likely, time)
            : likely);
  }

  /** The type of an operand that is a date or a time, if the operator takes one in its place. */
  private static @Nullable DataType asTime(SqlKind kind, DataType other, boolean isFirst) {
    if (other.kind().isDated() || other.equals(TIME)) {
      return kind == SqlKind.MINUS ? other : null;
    } else if (kind == SqlKind.PLUS || (kind == SqlKind.MINUS && isFirst)) {
      return other.equals(INTERVAL) ? TIMESTAMP : other.kind().isInteger() ? DATE : null;
    }
    return null;
  }

  /** The type that an untyped operand most likely has. */
  private static DataType guess(SqlKind kind, RexNode untyped, RexNode other) {
    if (Casts.isUntyped(other)) {
      return INTEGER;
    }
    DataType type = Types.of(other);
    if (type.equals(INTERVAL) && kind != SqlKind.PLUS && kind != SqlKind.MINUS) {
      return DOUBLE;
    }
    if (!Coercion.isDated(type) && !type.equals(TIME) && !type.equals(INTERVAL)) {
      return type.kind() == TypeKind.DECIMAL && !RexLiteral.isNullLiteral(untyped)
          ? Coercion.decimal(DataType.MAX_DIGITS, Math.max(type.scale(), 9))
          : type;
    }
    if (Constants.isConstant(untyped) && Constants.value(untyped) instanceof String text) {
      if (!DATE_OR_TIME.matcher(text).matches()) {
        return INTERVAL;
      }
      return Constants.typeFor(type.equals(INTERVAL) ? TIMESTAMP : type, untyped);
    }
    return type.equals(DATE) ? INTEGER : INTERVAL;
  }

  private RexNode onNumbers(SqlOperator operator, RexNode left, RexNode right) {
    DataType type = Objects.requireNonNull(Coercion.commonOperand(Types.of(left), Types.of(right)));
    if (type.kind() == TypeKind.DECIMAL) {
      type = decimalResult(operator.getKind(), digits(left), digits(right));
    }
    return casts.call(
        type,
        operator,
        type.kind().isFloating()
            ? List.of(casts.to(left, type), casts.to(right, type))
            : List.of(left, right));
  }

  /** An integer literal counts only the digits it has, which keeps more results in one word. */
  private static DataType digits(RexNode exact) {
    return Types.of(exact).kind().isInteger()
            && exact instanceof RexLiteral literal
            && !literal.isNull()
        ? DataType.decimal(
            Objects.requireNonNull(literal.getValueAs(BigDecimal.class)).precision(), 0)
        : Coercion.asDecimal(Types.of(exact));
  }

  private static DataType decimalResult(SqlKind kind, DataType left, DataType right) {
    int leftDigits = Coercion.wholeDigits(left);
    int rightDigits = Coercion.wholeDigits(right);
    int scale = Math.max(left.scale(), right.scale());
    return switch (kind) {
      case PLUS, MINUS -> Coercion.decimal(Math.max(leftDigits, rightDigits) + 1, scale);
      case MOD -> Coercion.decimal(Math.max(leftDigits, rightDigits), scale);
      case TIMES ->
          left.scale() + right.scale() < DataType.MAX_DIGITS
              ? Coercion.decimal(leftDigits + rightDigits, left.scale() + right.scale())
              : DOUBLE;
      default -> DOUBLE;
    };
  }

  private @Nullable RexNode onTimes(SqlOperator operator, RexNode left, RexNode right) {
    DataType one = Types.of(left);
    DataType other = Types.of(right);
    SqlKind kind = operator.getKind();
    if (kind == SqlKind.TIMES || kind == SqlKind.DIVIDE) {
      return one.equals(INTERVAL) && Coercion.isNumber(other)
          ? call(
              INTERVAL, operator, left, casts.to(right, other.kind().isInteger() ? BIGINT : DOUBLE))
          : null;
    } else if (kind == SqlKind.MOD) {
      return null;
    } else if (one.equals(DATE) && other.kind().isInteger()) {
      return call(DATE, operator, left, right);
    } else if (one.equals(DATE) && other.equals(TIME) && kind == SqlKind.PLUS) {
      return call(TIMESTAMP, operator, left, right);
    } else if (other.equals(INTERVAL)) {
      DataType moved = one.equals(DATE) ? TIMESTAMP : one;
      return Coercion.isDated(one) || one.equals(TIME) || one.equals(INTERVAL)
          ? call(moved, operator, casts.to(left, moved), right)
          : null;
    }
    DataType common = Coercion.common(one, other);
    return kind == SqlKind.MINUS && common != null && (Coercion.isDated(one) || one.equals(TIME))
        ? call(
            common.equals(DATE) ? INTEGER : INTERVAL,
            operator,
            inOwnPrecision(left, common),
            inOwnPrecision(right, common))
        : null;
  }

  /** The year 9999 has no nanoseconds, and yet lies some time after a timestamp that has. */
  private RexNode inOwnPrecision(RexNode time, DataType common) {
    return casts.to(
        time,
        common.kind().hasNanos()
            ? DataType.timestamp(common.kind().isZoned(), Types.of(time).kind().hasNanos())
            : common);
  }

  private RexNode call(DataType type, SqlOperator operator, RexNode left, RexNode right) {
    return casts.call(type, operator, List.of(left, right));
  }

  private static RangefoldException noOperator(String use) {
    return new RangefoldException(
        ErrorCode.UNKNOWN_FUNCTION, "There is no operator " + use + "; add a CAST");
  }
}
