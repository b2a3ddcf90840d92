package io.rangefold.engine.function;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import io.rangefold.engine.type.Types;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/**
 * Boxed values as expressions. A value is a literal where Calcite holds and orders it as we do. Any
 * other, such as NaN or an interval, is a call {@code CONSTANT('text')} that Calcite leaves alone.
 * A nested value has its bytes in place of the text.
 */
public final class Constants {
  private static final String OPAQUE = "CONSTANT";
  private static final int MAX_LITERAL_YEAR = 9999;

  private Constants() {}

  /** The expression for a boxed value of a type. */
  public static RexNode of(RexBuilder builder, DataType type, @Nullable Object value) {
    RelDataType relType = Types.toRelType(builder.getTypeFactory(), type, value == null);
    if (value == null) {
      return builder.makeNullLiteral(relType);
    }
    Object literal = toLiteralValue(value);
    if (literal != null) {
      return builder.makeLiteral(literal, relType, true);
    }
    SqlOperator opaque = new ScalarOperator(OPAQUE, Intrinsic.CONSTANT, type, true);
    if (type.isNested()) {
      return builder.makeCall(opaque, of(builder, DataType.VARBINARY, Values.bytes(value)));
    }
    RelDataType text = Types.toRelType(builder.getTypeFactory(), DataType.VARCHAR, false);
    return builder.makeCall(
        opaque, builder.makeLiteral(TextForm.format(type, value, UTC), text, true));
  }

  /** Whether {@link #value} can read an expression. */
  public static boolean isConstant(RexNode expression) {
    if (expression instanceof RexLiteral literal) {
      return literal.getTypeName() != SqlTypeName.SARG
          && literal.getTypeName() != SqlTypeName.SYMBOL;
    }
    if (!(expression instanceof RexCall call)) {
      return false;
    }
    // Calcite casts a literal to change only whether its type is nullable.
    return call.isA(SqlKind.CAST)
        ? Types.of(call).equals(Types.of(call.operands.get(0))) && isConstant(call.operands.get(0))
        : call.op instanceof ScalarOperator operator && operator.body() == Intrinsic.CONSTANT;
  }

  /**
   * The type that an untyped value takes from its place. Text keeps its nanoseconds, or its year.
   */
  public static DataType typeFor(DataType place, RexNode untyped) {
    return place.kind().isTimestamp()
            && isConstant(untyped)
            && value(untyped) instanceof String text
        ? TextParser.timestampType(text, place.kind().isZoned())
        : place;
  }

  /** The boxed value of an expression that {@linkplain #isConstant is a constant}. */
  public static @Nullable Object value(RexNode constant) {
    if (constant instanceof RexCall call) {
      Object held = value(call.operands.get(0));
      return held instanceof byte[] encoded && Types.of(call).isNested()
          ? new NestedValue(Types.of(call), encoded)
          : Conversions.convert(held, Types.of(call), UTC);
    }
    RexLiteral literal = (RexLiteral) constant;
    return literal.isNull()
        ? null
        : fromLiteralValue(requireNonNull(literal.getValueAs(Comparable.class)), literal.getType());
  }

  /** Boxes a value as Calcite holds it in a literal, or in the ranges of a search. */
  public static Object fromLiteralValue(Object held, RelDataType type) {
    Object value = held;
    if (held instanceof NlsString text) {
      return text.getValue();
    } else if (held instanceof ByteString binary) {
      return binary.getBytes();
    } else if (held instanceof DateString date) {
      value = LocalDate.parse(date.toString());
    } else if (held instanceof TimeString || held instanceof TimestampString) {
      value = held.toString();
    } else if (held instanceof BigDecimal count && type.getIntervalQualifier() != null) {
      value =
          type.getIntervalQualifier().isYearMonth()
              ? new Interval(count.intValueExact(), 0, 0)
              : new Interval(0, 0, count.movePointRight(3).longValue());
    }
    return requireNonNull(Conversions.convert(value, Types.toDataType(type), UTC));
  }

  private static @Nullable Object toLiteralValue(Object value) {
    if (value instanceof Double || value instanceof Float) {
      Double number = ((Number) value).doubleValue();
      return Double.isFinite(number) && !number.equals(-0.0) ? number : null;
    } else if (value instanceof Number number) {
      return number instanceof BigDecimal ? number : BigDecimal.valueOf(number.longValue());
    } else if (value instanceof byte[] binary) {
      return new ByteString(binary);
    } else if (value instanceof String text) {
      // Calcite compares UTF-16 units, among which surrogates are out of code point order.
      return text.codePointCount(0, text.length()) == text.length() ? text : null;
    }
    return value instanceof Boolean ? value : toTemporalLiteralValue(value);
  }

  private static @Nullable Object toTemporalLiteralValue(Object value) {
    if (value instanceof LocalDate date) {
      return hasLiteral(date) ? new DateString(date.toString()) : null;
    } else if (value instanceof LocalTime time) {
      return new TimeString(TextForm.format(DataType.TIME, time, UTC));
    } else if (value instanceof LocalDateTime timestamp) {
      return hasLiteral(timestamp.toLocalDate())
          ? new TimestampString(
              TextForm.format(Conversions.typeOf(timestamp, DataType.VARCHAR), timestamp, UTC))
          : null;
    }
    return value instanceof Instant instant
            && !instant.equals(Instant.MAX)
            && !instant.equals(Instant.MIN)
        ? toTemporalLiteralValue(LocalDateTime.ofInstant(instant, UTC))
        : null;
  }

  private static boolean hasLiteral(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= MAX_LITERAL_YEAR;
  }
}
