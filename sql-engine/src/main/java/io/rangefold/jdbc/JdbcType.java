package io.rangefold.jdbc;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;

/**
 * A SQL type as JDBC describes it.
 *
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} returns
 * @param precision the digits of a number, or the characters of anything else
 */
record JdbcType(TypeKind kind, int code, Class<?> javaClass, int precision, int scale) {
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;

  static JdbcType of(DataType type) {
    TypeKind kind = type.kind();
    int length = type.precision() == 0 ? UNLIMITED : type.precision();
    return switch (kind) {
      case BOOLEAN -> new JdbcType(kind, Types.BOOLEAN, Boolean.class, 1, 0);
      case TINYINT -> new JdbcType(kind, Types.TINYINT, Integer.class, 3, 0);
      case SMALLINT -> new JdbcType(kind, Types.SMALLINT, Integer.class, 5, 0);
      case INTEGER -> new JdbcType(kind, Types.INTEGER, Integer.class, 10, 0);
      case BIGINT -> new JdbcType(kind, Types.BIGINT, Long.class, 19, 0);
      case REAL -> new JdbcType(kind, Types.REAL, Float.class, 9, 0);
      case DOUBLE -> new JdbcType(kind, Types.DOUBLE, Double.class, 17, 0);
      case DECIMAL ->
          new JdbcType(kind, Types.DECIMAL, BigDecimal.class, type.precision(), type.scale());
      case VARCHAR -> new JdbcType(kind, Types.VARCHAR, String.class, length, 0);
      case VARBINARY -> new JdbcType(kind, Types.VARBINARY, byte[].class, length, 0);
      case UUID, JSON, LIST, STRUCT, MAP ->
          new JdbcType(kind, Types.OTHER, Object.class, length, 0);
      case DATE -> new JdbcType(kind, Types.DATE, Date.class, 10, 0);
      case TIME -> new JdbcType(kind, Types.TIME, Time.class, 15, MICROSECOND_DIGITS);
      case TIMESTAMP ->
          new JdbcType(kind, Types.TIMESTAMP, Timestamp.class, 26, MICROSECOND_DIGITS);
      case TIMESTAMPTZ ->
          new JdbcType(
              kind, Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 32, MICROSECOND_DIGITS);
      case TIMESTAMP_NS ->
          new JdbcType(kind, Types.TIMESTAMP, Timestamp.class, 29, NANOSECOND_DIGITS);
      case TIMESTAMPTZ_NS ->
          new JdbcType(
              kind, Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 35, NANOSECOND_DIGITS);
      case INTERVAL -> new JdbcType(kind, Types.OTHER, Interval.class, 64, MICROSECOND_DIGITS);
    };
  }

  String name() {
    return kind.name();
  }

  boolean isNumber() {
    return kind.isNumber();
  }

  /** The most characters that a value normally prints as. */
  int displaySize() {
    return switch (kind) {
      case BOOLEAN -> "false".length();
      case TINYINT, SMALLINT, INTEGER, BIGINT -> precision + "-".length();
      case DECIMAL -> precision + "-0.".length();
      case REAL, DOUBLE -> precision + "-.e-308".length();
      default -> precision;
    };
  }
}
