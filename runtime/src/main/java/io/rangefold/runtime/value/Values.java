package io.rangefold.runtime.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Moves values between columns and their boxed forms, which {@link #boxedClass} lists. A boxed
 * value given to this class must fit its type; {@link Conversions} makes it so. An infinite date or
 * timestamp is boxed as the {@code MAX} or {@code MIN} of its class.
 */
public final class Values {
  private Values() {}

  public static Class<?> boxedClass(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case REAL -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case VARCHAR -> String.class;
      case VARBINARY -> byte[].class;
      case DATE -> LocalDate.class;
      case TIME -> LocalTime.class;
      case TIMESTAMP, TIMESTAMP_NS -> LocalDateTime.class;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> Instant.class;
      case INTERVAL -> Interval.class;
      case UUID -> UUID.class;
      case JSON -> Json.class;
      case LIST, STRUCT, MAP -> NestedValue.class;
    };
  }

  public static @Nullable Object get(DataType type, Column column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    long word = column.words()[row];
    return switch (type.layout()) {
      case WORD, WIDE -> box(type, column.high(row), word);
      case BYTES -> {
        Dictionary strings = column.dictionary();
        yield box(type, strings.bytes(), strings.start((int) word), strings.end((int) word));
      }
    };
  }

  public static void add(DataType type, ColumnBuilder builder, @Nullable Object value) {
    if (value == null) {
      builder.addNull();
      return;
    }
    switch (type.layout()) {
      case WORD, WIDE -> builder.addWide(high(type, value), word(type, value));
      case BYTES -> {
        byte[] bytes = bytes(value);
        builder.addBytes(bytes, 0, bytes.length);
      }
    }
  }

  /** A column of one row. */
  public static Column column(DataType type, @Nullable Object value) {
    ColumnBuilder builder = new ColumnBuilder(type.layout(), 1);
    add(type, builder, value);
    return builder.build();
  }

  /** Boxes a value that is held in bytes. */
  public static Object box(DataType type, byte[] bytes, int from, int to) {
    return switch (type.kind()) {
      case VARCHAR -> new String(bytes, from, to - from, UTF_8);
      case JSON -> new Json(new String(bytes, from, to - from, UTF_8));
      case VARBINARY -> Arrays.copyOfRange(bytes, from, to);
      case LIST, STRUCT, MAP -> new NestedValue(type, Arrays.copyOfRange(bytes, from, to));
      default -> throw new IllegalArgumentException(type + " has no bytes");
    };
  }

  /** Boxes a value that is held in words. Only a two-word type reads {@code high}. */
  public static Object box(DataType type, long high, long word) {
    return switch (type.kind()) {
      case BOOLEAN -> word != 0;
      case TINYINT -> (byte) word;
      case SMALLINT -> (short) word;
      case INTEGER -> (int) word;
      case BIGINT -> word;
      case REAL -> (float) Double.longBitsToDouble(word);
      case DOUBLE -> Double.longBitsToDouble(word);
      case DECIMAL -> Decimals.toBigDecimal(type.isWide() ? high : word >> 63, word, type.scale());
      case DATE -> Days.box(word);
      case TIME -> LocalTime.ofNanoOfDay(word * Nanos.PER_MICRO);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          Moment.ofWord(type.kind(), word).box(type.kind());
      case INTERVAL -> Interval.ofWords(high, word);
      case UUID -> Uuids.box(high, word);
      case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP ->
          throw new IllegalArgumentException(type + " has no word");
    };
  }

  /** The word of a boxed value, or its low word if it has two. */
  public static long word(DataType type, Object value) {
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case TINYINT, SMALLINT, INTEGER, BIGINT -> ((Number) value).longValue();
      case REAL, DOUBLE -> Double.doubleToLongBits(((Number) value).doubleValue());
      case DECIMAL -> unscaled(type, value).longValue();
      case DATE -> Days.ofBoxed((LocalDate) value);
      case TIME -> ((LocalTime) value).toNanoOfDay() / Nanos.PER_MICRO;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          Moment.ofBoxed(value).word(type.kind());
      case INTERVAL -> ((Interval) value).micros();
      case UUID -> ((UUID) value).getLeastSignificantBits();
      case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP ->
          throw new IllegalArgumentException(type + " has no word");
    };
  }

  /** The high word of a boxed value, which is 0 for a one-word type. */
  public static long high(DataType type, Object value) {
    if (!type.isWide()) {
      return 0;
    } else if (value instanceof UUID id) {
      return Uuids.flip(id.getMostSignificantBits());
    }
    return value instanceof Interval interval
        ? interval.highWord()
        : Int128.of(unscaled(type, value)).high();
  }

  /** The bytes of a boxed value that is held in bytes. The caller must not change them. */
  public static byte[] bytes(Object value) {
    if (value instanceof NestedValue nested) {
      return nested.bytes();
    }
    return value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
  }

  private static BigInteger unscaled(DataType type, Object value) {
    return ((BigDecimal) value).setScale(type.scale()).unscaledValue();
  }
}
