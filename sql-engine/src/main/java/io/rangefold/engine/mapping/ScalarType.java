package io.rangefold.engine.mapping;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Primitives;
import io.rangefold.engine.session.TimestampTypes;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A class whose objects are single values. {@link JavaValues} converts it, or else refuses it. */
record ScalarType(Class<?> javaClass) implements JavaType {
  @Override
  public DataType typeFor(Iterable<?> values, Typing typing) {
    if (javaClass == NestedValue.class) {
      return DynamicType.common(
          Streams.stream(Parts.present(values)).map(value -> ((NestedValue) value).type()));
    }
    DataType type = JavaValues.typeOf(javaClass);
    if (BigDecimal.class.isAssignableFrom(javaClass)) {
      return decimalFor(
          values, typing.isSample() ? type : DataType.decimal(DataType.MAX_WORD_DIGITS, 0));
    }
    return type.kind().isTimestamp() ? timestampFor(values, type) : type;
  }

  /** The type that holds each of these numbers exactly, and is no smaller than a given one. */
  private static DataType decimalFor(Iterable<?> values, DataType least) {
    long scale = 0;
    long wholeDigits = 0;
    for (Object value : values) {
      if (value instanceof BigDecimal number) {
        scale = Math.max(scale, number.scale());
        wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
      }
    }
    long digits = wholeDigits + scale;
    if (digits > DataType.MAX_DIGITS) {
      throw new RangefoldException(
          ErrorCode.NUMBER_OUT_OF_RANGE,
          "The BigDecimals need %d digits, and DECIMAL has at most %d"
              .formatted(digits, DataType.MAX_DIGITS));
    }
    return DataType.decimal(
        digits > least.precision() ? DataType.MAX_DIGITS : least.precision(),
        (int) Math.max(scale, Math.min(least.scale(), DataType.MAX_DIGITS - wholeDigits)));
  }

  /** The type with nanoseconds, if some of these timestamps need it and all are in its range. */
  private static DataType timestampFor(Iterable<?> values, DataType type) {
    for (Object value : values) {
      if (value != null && TimestampTypes.needsNanos(JavaValues.toSql(value))) {
        boolean fit =
            !Iterables.any(Parts.of(values, JavaValues::toSql), TimestampTypes::isBeyondNanos);
        return DataType.timestamp(type.kind().isZoned(), fit);
      }
    }
    return type;
  }

  @Override
  public Converter toSql(DataType target, boolean exact) {
    Class<?> boxedClass = Values.boxedClass(target);
    // The class of these does not show that a value fits.
    boolean varies = target.kind() == TypeKind.DECIMAL || target.isNested();
    return Converter.unlessNull(
        value -> {
          Object boxed = value.getClass() == boxedClass ? value : JavaValues.toSql(value);
          Object checked = exact ? unrounded(boxed, target) : boxed;
          return checked.getClass() == boxedClass && !varies
              ? checked
              : Conversions.convert(checked, target, ZoneOffset.UTC);
        });
  }

  private static Object unrounded(Object value, DataType target) {
    if (target.kind().isTimestamp()
        && !target.kind().hasNanos()
        && TimestampTypes.needsNanos(value)) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          value
              + " has nanoseconds, but the values that gave the type had none, or had a year"
              + " outside 1677 to 2262. Truncate the values, use MAX for an open end, or build the"
              + " TableData from a list of all the rows");
    } else if (target.kind() == TypeKind.DECIMAL
        && value instanceof BigDecimal number
        && number.scale() > target.scale()
        && number.stripTrailingZeros().scale() > target.scale()) {
      throw new RangefoldException(
          ErrorCode.NUMBER_OUT_OF_RANGE,
          "%s has more digits than %s. Round the values, or build the TableData from a list of all the rows"
              .formatted(number, target));
    }
    return value;
  }

  @Override
  public Converter fromSql(DataType source, ZoneId zone) {
    if (!JavaValues.knows(javaClass)) {
      throw JavaValues.unknown(javaClass);
    }
    Class<?> boxedClass = Primitives.wrap(javaClass);
    return value -> {
      if (value == null && javaClass.isPrimitive()) {
        throw new RangefoldException(
            ErrorCode.NULL_NOT_ALLOWED, "NULL cannot be read as the primitive " + javaClass);
      }
      return value == null ? null : JavaValues.fromSql(value, boxedClass, zone);
    };
  }
}
