package io.rangefold.engine.remote;

import com.google.common.base.CharMatcher;
import io.rangefold.engine.mapping.ParameterObjects;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.NestedCodec;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column of the other database. One that we do not have is read as its text.
 *
 * @param isComparable whether what we read is the very value that the other database compares
 */
record RemoteType(DataType sqlType, Getter getter, boolean isComparable) {
  private static final int MICROSECOND_DIGITS = 6;
  private static final Set<String> PLAIN_TEXT =
      Set.of("varchar", "varchar2", "nvarchar", "nvarchar2");
  private static final RemoteType TEXT =
      new RemoteType(DataType.VARCHAR, ResultSet::getString, false);

  /** Gives any object for NULL, which {@link ResultSet#wasNull} then tells. */
  interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  /** The boxed value of a column in the current row. No digit is lost. */
  @Nullable Object read(ResultSet row, int column) throws SQLException {
    Object value = getter.get(row, column);
    if (value == null || row.wasNull()) {
      return null;
    } else if (hasMoreDigits(value)) {
      throw new RangefoldException(
          ErrorCode.NUMBER_OUT_OF_RANGE,
          "%s has more digits than %s; register a query that casts it".formatted(value, sqlType));
    }
    return Conversions.convert(value, sqlType, ZoneOffset.UTC);
  }

  /** The same numbers, read with another scale. */
  RemoteType as(DataType decimal) {
    return new RemoteType(decimal, getter, isComparable);
  }

  private boolean hasMoreDigits(Object value) {
    if (value instanceof BigDecimal number) {
      return number.scale() > sqlType.scale()
          && number.stripTrailingZeros().scale() > sqlType.scale();
    }
    return value instanceof TemporalAccessor time
        && time.isSupported(ChronoField.NANO_OF_SECOND)
        && time.get(ChronoField.NANO_OF_SECOND) % Nanos.PER_MICRO != 0
        && !sqlType.kind().hasNanos()
        && !value.equals(LocalDateTime.MAX)
        && !value.equals(Instant.MAX);
  }

  static RemoteType of(ResultSetMetaData columns, int column, Dialect dialect) throws SQLException {
    String name = String.valueOf(columns.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
    int code = columns.getColumnType(column);
    int precision = columns.getPrecision(column);
    int scale = columns.getScale(column);
    if (dialect.isPostgres()) {
      return code == Types.ARRAY && name.startsWith("_")
          ? array(ofPostgres(name.substring(1), precision, scale))
          : ofPostgres(name, precision, scale);
    }
    return switch (name) {
      case "uuid" -> new RemoteType(DataType.UUID, ResultSet::getString, false);
      case "json" -> new RemoteType(DataType.JSON, ResultSet::getString, false);
      // DuckDB has no code for these, and its SUM of integers is one.
      case "hugeint", "ubigint" -> ofCode(Types.DECIMAL, name, DataType.MAX_DIGITS, 0, true);
      default -> ofCode(code, name, precision, scale, columns.isSigned(column));
    };
  }

  /** By name, since the driver's codes make money a DOUBLE, and an enum a VARCHAR. */
  private static RemoteType ofPostgres(String name, int precision, int scale) {
    return switch (name) {
      case "bool" -> new RemoteType(DataType.BOOLEAN, ResultSet::getBoolean, true);
      case "int2", "smallserial" -> integer(DataType.SMALLINT);
      case "int4", "serial" -> integer(DataType.INTEGER);
      case "int8", "bigserial" -> integer(DataType.BIGINT);
      case "float4" -> new RemoteType(DataType.REAL, ResultSet::getFloat, true);
      case "float8" -> new RemoteType(DataType.DOUBLE, ResultSet::getDouble, true);
      case "numeric" ->
          new RemoteType(OpenDecimals.typeOf(precision, scale), ResultSet::getBigDecimal, true);
      case "text", "varchar" -> new RemoteType(DataType.VARCHAR, ResultSet::getString, true);
      case "bpchar" -> padded();
      case "bytea" -> new RemoteType(DataType.VARBINARY, ResultSet::getBytes, false);
      case "date" -> time(DataType.DATE);
      case "time" -> time(DataType.TIME);
      case "timestamp" -> time(DataType.TIMESTAMP);
      case "timestamptz" -> instant(DataType.TIMESTAMPTZ);
      case "uuid" -> new RemoteType(DataType.UUID, ResultSet::getString, true);
      case "json", "jsonb" -> new RemoteType(DataType.JSON, ResultSet::getString, false);
      default -> TEXT;
    };
  }

  private static RemoteType ofCode(
      int code, String name, int precision, int scale, boolean signed) {
    boolean nanos = scale > MICROSECOND_DIGITS || name.endsWith("_ns");
    return switch (code) {
      case Types.BOOLEAN -> new RemoteType(DataType.BOOLEAN, ResultSet::getBoolean, true);
      case Types.BIT -> precision > 1 ? TEXT : ofCode(Types.BOOLEAN, name, 0, 0, signed);
      case Types.TINYINT -> integer(signed ? DataType.TINYINT : DataType.SMALLINT);
      case Types.SMALLINT -> integer(signed ? DataType.SMALLINT : DataType.INTEGER);
      case Types.INTEGER -> integer(signed ? DataType.INTEGER : DataType.BIGINT);
      case Types.BIGINT ->
          signed ? integer(DataType.BIGINT) : ofCode(Types.DECIMAL, name, 20, 0, false);
      case Types.REAL -> new RemoteType(DataType.REAL, ResultSet::getFloat, true);
      case Types.FLOAT, Types.DOUBLE -> new RemoteType(DataType.DOUBLE, ResultSet::getDouble, true);
      // A number without a declared precision may be held as a double.
      case Types.NUMERIC, Types.DECIMAL ->
          new RemoteType(
              OpenDecimals.typeOf(precision, scale),
              ResultSet::getBigDecimal,
              OpenDecimals.isDeclared(precision, scale));
      case Types.VARCHAR, Types.NVARCHAR ->
          new RemoteType(DataType.VARCHAR, ResultSet::getString, PLAIN_TEXT.contains(name));
      case Types.CHAR, Types.NCHAR -> padded();
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          new RemoteType(DataType.VARBINARY, ResultSet::getBytes, false);
      case Types.DATE -> time(DataType.DATE);
      case Types.TIME -> time(DataType.TIME);
      case Types.TIMESTAMP -> time(DataType.timestamp(false, nanos));
      case Types.TIMESTAMP_WITH_TIMEZONE -> instant(DataType.timestamp(true, nanos));
      default -> TEXT;
    };
  }

  private static RemoteType integer(DataType type) {
    return new RemoteType(type, ResultSet::getLong, true);
  }

  /** The padding of a CHAR means nothing there, but would here. */
  private static RemoteType padded() {
    Getter trimmed =
        (row, column) -> {
          String text = row.getString(column);
          return text == null ? null : CharMatcher.is(' ').trimTrailingFrom(text);
        };
    return new RemoteType(DataType.VARCHAR, trimmed, false);
  }

  /** The classes of {@code java.time} involve no time zone, as those of {@code java.sql} would. */
  private static RemoteType time(DataType type) {
    Class<?> javaClass = Values.boxedClass(type);
    return new RemoteType(type, (row, column) -> row.getObject(column, javaClass), true);
  }

  private static RemoteType instant(DataType type) {
    return new RemoteType(
        type,
        (row, column) -> ParameterObjects.box(row.getObject(column, OffsetDateTime.class), null),
        true);
  }

  private static RemoteType array(RemoteType element) {
    NestedCodec codec = new NestedCodec(DataType.list(element.sqlType));
    Getter list =
        (row, column) -> {
          Array array = row.getArray(column);
          return array == null ? null : NestedValue.of(codec, element.readAll(array));
        };
    return new RemoteType(codec.type(), list, false);
  }

  private List<@Nullable Object> readAll(Array array) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    try (ResultSet elements = array.getResultSet()) {
      while (elements.next()) {
        if (values.isEmpty() && elements.getMetaData().getColumnType(2) == Types.ARRAY) {
          throw new RangefoldException(
              ErrorCode.INVALID_CAST,
              "An array has more than one dimension; register a query that casts it to JSON or text");
        }
        values.add(read(elements, 2));
      }
    }
    return values;
  }
}
