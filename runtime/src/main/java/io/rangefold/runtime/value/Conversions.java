package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Assigns a {@link Values boxed value} to another type, as a parameter or a constant needs. */
public final class Conversions {
  private static final DataType WHOLE_NUMBER = DataType.decimal(DataType.MAX_DIGITS, 0);
  private static final Map<Class<?>, DataType> TYPES = new HashMap<>();

  static {
    for (TypeKind kind : TypeKind.values()) {
      TYPES.putIfAbsent(Values.boxedClass(DataType.of(kind)), DataType.of(kind));
    }
  }

  private Conversions() {}

  /** The value as CAST gives it, except that text too long for its type is an error. */
  public static @Nullable Object convert(@Nullable Object value, DataType target, ZoneId zone) {
    if (value == null) {
      return null;
    }
    if (target.kind() == TypeKind.VARCHAR) {
      return checkLength(toText(value, zone), target);
    } else if (value instanceof Json json && target.kind() != TypeKind.JSON) {
      return fromJson(json, target, zone);
    } else if (target.kind() == TypeKind.JSON
        && !(value instanceof String || value instanceof Json)) {
      return toJson(value, zone);
    } else if (value instanceof NestedValue nested && nested.type().kind() == target.kind()) {
      return nested.convert(target, zone);
    } else if (value instanceof BigDecimal number) {
      return fromNumber(number, target);
    } else if (value.getClass() == Values.boxedClass(target) && !target.isNested()) {
      return target.kind().isDated() ? Values.box(target, 0, Values.word(target, value)) : value;
    } else if (value instanceof String text) {
      return parse(Values.bytes(text), target, zone);
    } else if (value instanceof Boolean flag) {
      return fromNumber(flag ? 1 : 0, target);
    }
    return value instanceof Number number && TYPES.containsKey(value.getClass())
        ? fromNumber(number, target)
        : fromTemporal(value, target, zone);
  }

  /** Whether an integer type has room for a value. */
  public static boolean fits(long value, TypeKind kind) {
    return switch (kind) {
      case TINYINT -> value == (byte) value;
      case SMALLINT -> value == (short) value;
      case INTEGER -> value == (int) value;
      default -> true;
    };
  }

  /** Rounds to an integer, a tie to the even one. */
  public static long toInteger(double value, DataType type) {
    double rounded = Math.rint(value);
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
      throw Decimals.outOfRange(value, type);
    }
    return (long) rounded;
  }

  public static float toReal(double value) {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw Decimals.outOfRange(value, DataType.REAL);
    }
    return (float) value;
  }

  /** Rounds the digits that a REAL or DOUBLE prints as. */
  public static BigDecimal toDecimal(double value, boolean isReal, DataType type) {
    if (!Double.isFinite(value)) {
      throw Decimals.outOfRange(value, type);
    }
    return Decimals.round(isReal ? Doubles.shortest((float) value) : Doubles.shortest(value), type);
  }

  private static String toText(Object value, ZoneId zone) {
    if (value instanceof BigDecimal number) {
      return Math.abs(number.scale()) <= DataType.MAX_DIGITS
          ? number.toPlainString()
          : number.toString();
    }
    return value instanceof String text
        ? text
        : TextForm.format(typeOf(value, DataType.VARCHAR), value, zone);
  }

  private static String checkLength(String text, DataType type) {
    if (type.precision() > 0) {
      checkLength(Text.constant(Values.bytes(text)), type);
    }
    return text;
  }

  /** Returns a text unless it has more characters than a VARCHAR type allows. */
  public static Text checkLength(Text text, DataType type) {
    if (type.precision() > 0
        && text.length() > type.precision()
        && text.toString().codePoints().count() > type.precision()) {
      throw tooLong(text, type);
    }
    return text;
  }

  private static RangefoldException tooLong(Text text, DataType type) {
    return new RangefoldException(
        ErrorCode.VALUE_TOO_LONG,
        "The value %s is too long for %s"
            .formatted(TextParser.quote(text.bytes(), text.start(), text.end()), type));
  }

  private static Object parse(byte[] text, DataType target, ZoneId zone) {
    if (target.kind() == TypeKind.VARBINARY) {
      return TextParser.parseBinary(Text.constant(text), new Text()).toBytes();
    } else if (target.kind() == TypeKind.JSON) {
      return new Json(Json.check(Text.constant(text)).toString());
    } else if (target.isNested()) {
      Text parsed = new NestedParser(target, zone).parse(Text.constant(text), new Text());
      return new NestedValue(target, parsed.toBytes());
    }
    TextParser parser = new TextParser(target, zone);
    long word = parser.require(text, 0, text.length);
    return Values.box(target, parser.high(), word);
  }

  private static @Nullable Object fromJson(Json json, DataType target, ZoneId zone) {
    Text out = new Text();
    new JsonDecoder(target, JsonDecoder.Mode.STRICT, zone, out)
        .appendPart(new Text().append(json.text()), out);
    return new NestedValue(DataType.list(target), out.toBytes()).parts().get(0);
  }

  private static Json toJson(Object value, ZoneId zone) {
    if (value instanceof BigDecimal) {
      return new Json(toText(value, zone));
    }
    DataType type = typeOf(value, DataType.JSON);
    Text out = new Text();
    new JsonEncoder(new NestedCodec(type), new Zone(zone), out)
        .append(Values.column(type, value), 0, out);
    return new Json(out.toString());
  }

  private static Object fromNumber(Number number, DataType target) {
    boolean floating = number instanceof Double || number instanceof Float;
    return switch (target.kind()) {
      case BOOLEAN -> number.doubleValue() != 0;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> {
        long value = floating ? toInteger(number.doubleValue(), target) : toInteger(number, target);
        if (!fits(value, target.kind())) {
          throw Decimals.outOfRange(number, target);
        }
        yield Values.box(target, 0, value);
      }
      case REAL -> toReal(number.doubleValue());
      case DOUBLE -> number.doubleValue();
      case DECIMAL ->
          floating
              ? toDecimal(number.doubleValue(), number instanceof Float, target)
              : Decimals.round(
                  number instanceof BigDecimal exact
                      ? exact
                      : BigDecimal.valueOf(number.longValue()),
                  target);
      default -> throw mismatch(number, target);
    };
  }

  private static long toInteger(Number number, DataType target) {
    if (!(number instanceof BigDecimal exact)) {
      return number.longValue();
    }
    Int128 rounded = Int128.of(Decimals.round(exact, WHOLE_NUMBER).unscaledValue());
    if (!rounded.isLong()) {
      throw Decimals.outOfRange(number, target);
    }
    return rounded.low();
  }

  private static @Nullable Object fromTemporal(Object value, DataType target, ZoneId zone) {
    TypeKind from = typeOf(value, target).kind();
    TypeKind to = target.kind();
    if (!from.isDated() || !(to.isDated() || to == TypeKind.TIME)) {
      throw mismatch(value, target);
    }
    Moment moment = Moment.ofBoxed(value);
    long local = from.isZoned() ? new Zone(zone).toLocal(moment.micros()) : moment.micros();
    if (to == TypeKind.TIME) {
      return Infinity.isTimestamp(local)
          ? null
          : Values.box(target, 0, Timestamps.timeOfDay(local));
    } else if (to == TypeKind.DATE) {
      return Days.box(Timestamps.toDate(local));
    }
    long micros = to.isZoned() ? new Zone(zone).toInstant(local) : local;
    return Values.box(target, 0, new Moment(micros, moment.nanos()).word(to));
  }

  /**
   * The type of a boxed value that is on its way to a target. A timestamp has a type with
   * nanoseconds if it needs one, and lies in its range.
   */
  public static DataType typeOf(Object value, DataType target) {
    DataType type = knownType(value);
    if (type == null) {
      throw mismatch(value, target);
    } else if (!type.kind().isTimestamp()) {
      return type;
    }
    Moment moment = Moment.ofBoxed(value);
    return DataType.timestamp(
        type.kind().isZoned(), moment.nanos() != 0 && Nanos.holds(moment.micros(), moment.nanos()));
  }

  private static @Nullable DataType knownType(Object value) {
    return value instanceof NestedValue nested ? nested.type() : TYPES.get(value.getClass());
  }

  private static RangefoldException mismatch(Object value, DataType target) {
    DataType source = knownType(value);
    return new RangefoldException(
        ErrorCode.TYPE_MISMATCH,
        "A value of type %s cannot be converted to %s"
            .formatted(source == null ? value.getClass().getName() : source.kind(), target));
  }
}
