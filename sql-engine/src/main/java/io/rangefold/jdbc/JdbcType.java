package io.rangefold.jdbc;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;

/**
 * A SQL type as JDBC describes it.
 *
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} returns
 * @param precision the digits of a number, or the characters of anything else
 */
record JdbcType(DataType type, int code, Class<?> javaClass, int precision, int scale) {
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;

  static JdbcType of(DataType type) {
    int length = type.precision() == 0 ? UNLIMITED : type.precision();
    return switch (type.kind()) {
      case BOOLEAN -> new JdbcType(type, Types.BOOLEAN, Boolean.class, 1, 0);
      case TINYINT -> new JdbcType(type, Types.TINYINT, Integer.class, 3, 0);
      case SMALLINT -> new JdbcType(type, Types.SMALLINT, Integer.class, 5, 0);
      case INTEGER -> new JdbcType(type, Types.INTEGER, Integer.class, 10, 0);
      case BIGINT -> new JdbcType(type, Types.BIGINT, Long.class, 19, 0);
      case REAL -> new JdbcType(type, Types.REAL, Float.class, 9, 0);
      case DOUBLE -> new JdbcType(type, Types.DOUBLE, Double.class, 17, 0);
      case DECIMAL ->
          new JdbcType(type, Types.DECIMAL, BigDecimal.class, type.precision(), type.scale());
      case VARCHAR -> new JdbcType(type, Types.VARCHAR, String.class, length, 0);
      case VARBINARY -> new JdbcType(type, Types.VARBINARY, byte[].class, length, 0);
      case UUID -> new JdbcType(type, Types.OTHER, UUID.class, 36, 0);
      case JSON -> new JdbcType(type, Types.OTHER, String.class, UNLIMITED, 0);
      case LIST -> new JdbcType(type, Types.ARRAY, Array.class, UNLIMITED, 0);
      case STRUCT -> new JdbcType(type, Types.STRUCT, Struct.class, UNLIMITED, 0);
      case MAP -> new JdbcType(type, Types.OTHER, Map.class, UNLIMITED, 0);
      case DATE -> new JdbcType(type, Types.DATE, Date.class, 10, 0);
      case TIME -> new JdbcType(type, Types.TIME, Time.class, 15, MICROSECOND_DIGITS);
      case TIMESTAMP ->
          new JdbcType(type, Types.TIMESTAMP, Timestamp.class, 26, MICROSECOND_DIGITS);
      case TIMESTAMPTZ ->
          new JdbcType(
              type, Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 32, MICROSECOND_DIGITS);
      case TIMESTAMP_NS ->
          new JdbcType(type, Types.TIMESTAMP, Timestamp.class, 29, NANOSECOND_DIGITS);
      case TIMESTAMPTZ_NS ->
          new JdbcType(
              type, Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 35, NANOSECOND_DIGITS);
      case INTERVAL -> new JdbcType(type, Types.OTHER, Interval.class, 64, MICROSECOND_DIGITS);
    };
  }

  TypeKind kind() {
    return type.kind();
  }

  /** JDBC has no other way to tell the parts of a nested type, so its name is complete. */
  String name() {
    return type.isNested() ? type.settled().toString() : kind().name();
  }

  boolean isNumber() {
    return kind().isNumber();
  }

  /** The most characters that a value normally prints as. */
  int displaySize() {
    return switch (kind()) {
      case BOOLEAN -> "false".length();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> precision + "-".length();
      case DECIMAL -> precision + "-0.".length();
      case REAL, DOUBLE -> precision + "-.e-308".length();
      default -> precision;
    };
  }
}
