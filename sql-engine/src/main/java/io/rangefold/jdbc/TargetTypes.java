package io.rangefold.jdbc;

import io.rangefold.engine.mapping.JavaValues;
import io.rangefold.engine.session.TimestampTypes;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The types that an application names by the codes of {@link Types}. */
final class TargetTypes {
  private TargetTypes() {}

  /** Null if we have no such type. */
  static @Nullable DataType of(int code) {
    return switch (code) {
      case Types.BIT, Types.BOOLEAN -> DataType.BOOLEAN;
      case Types.TINYINT -> DataType.TINYINT;
      case Types.SMALLINT -> DataType.SMALLINT;
      case Types.INTEGER -> DataType.INTEGER;
      case Types.BIGINT -> DataType.BIGINT;
      case Types.REAL -> DataType.REAL;
      case Types.FLOAT, Types.DOUBLE -> DataType.DOUBLE;
      case Types.NUMERIC, Types.DECIMAL -> DataType.decimal(DataType.MAX_DIGITS, 0);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> DataType.VARCHAR;
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> DataType.VARCHAR;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataType.VARBINARY;
      case Types.DATE -> DataType.DATE;
      case Types.TIME -> DataType.TIME;
      case Types.TIMESTAMP -> DataType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.TIMESTAMPTZ;
      default -> null;
    };
  }

  /**
   * Converts a boxed value as CAST does, keeping all the digits that no scale cuts off.
   *
   * @param scale negative for none
   */
  static @Nullable Object convert(Object value, DataType target, int scale, ZoneId zone) {
    if (target.kind() == TypeKind.DECIMAL) {
      return scale < 0
          ? JavaValues.fromSql(value, BigDecimal.class, zone)
          : Conversions.convert(
              value,
              DataType.decimal(DataType.MAX_DIGITS, Math.min(scale, DataType.MAX_DIGITS)),
              zone);
    }
    return Conversions.convert(value, TimestampTypes.suiting(value, target), zone);
  }
}
