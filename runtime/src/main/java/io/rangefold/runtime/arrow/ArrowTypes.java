package io.rangefold.runtime.arrow;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Which SQL type holds each Arrow type, and the other way round. */
public final class ArrowTypes {
  static final int DECIMAL_BITS = 128;

  private ArrowTypes() {}

  /** The SQL type that holds every value of an Arrow type, or null if there is none. */
  public static @Nullable DataType toDataType(ArrowType type) {
    if (type instanceof ArrowType.ExtensionType extension) {
      return toDataType(extension.storageType());
    }
    return switch (type.getTypeID()) {
      case Null -> DataType.INTEGER;
      case Bool -> DataType.BOOLEAN;
      case Int ->
          integer(((ArrowType.Int) type).getBitWidth(), ((ArrowType.Int) type).getIsSigned());
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
              ? DataType.DOUBLE
              : DataType.REAL;
      case Decimal ->
          decimal(((ArrowType.Decimal) type).getPrecision(), ((ArrowType.Decimal) type).getScale());
      case Utf8, LargeUtf8, Utf8View -> DataType.VARCHAR;
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> DataType.VARBINARY;
      case Date -> DataType.DATE;
      case Time -> DataType.TIME;
      case Timestamp -> {
        String zone = ((ArrowType.Timestamp) type).getTimezone();
        yield zone == null || zone.isEmpty() ? DataType.TIMESTAMP : DataType.TIMESTAMPTZ;
      }
      case Interval, Duration -> DataType.INTERVAL;
      default -> null;
    };
  }

  /** As {@link #toDataType(ArrowType)}, but a type that cannot be read is an error. */
  public static DataType toDataType(String column, ArrowType type) {
    DataType result = toDataType(type);
    if (result == null) {
      throw new RangefoldException(
          ErrorCode.UNSUPPORTED,
          "Column \"%s\" has the Arrow type %s, which is not supported".formatted(column, type));
    }
    return result;
  }

  /** The narrowest type for integers of so many bits, or null for a width that does not exist. */
  public static @Nullable DataType integer(int bits, boolean signed) {
    return switch (bits) {
      case Byte.SIZE -> signed ? DataType.TINYINT : DataType.SMALLINT;
      case Short.SIZE -> signed ? DataType.SMALLINT : DataType.INTEGER;
      case Integer.SIZE -> signed ? DataType.INTEGER : DataType.BIGINT;
      case Long.SIZE -> signed ? DataType.BIGINT : DataType.decimal(20, 0);
      default -> null;
    };
  }

  /** The DECIMAL with these digits, or null if there is none. */
  public static @Nullable DataType decimal(int precision, int scale) {
    boolean exists =
        precision >= 1 && precision <= DataType.MAX_DIGITS && scale >= 0 && scale <= precision;
    return exists ? DataType.decimal(precision, scale) : null;
  }

  static ArrowType toArrowType(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
      case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
      case INTEGER -> new ArrowType.Int(Integer.SIZE, true);
      case BIGINT -> new ArrowType.Int(Long.SIZE, true);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.precision(), type.scale(), DECIMAL_BITS);
      case VARCHAR -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case TIMESTAMP_NS -> new ArrowType.Timestamp(TimeUnit.NANOSECOND, null);
      case TIMESTAMPTZ_NS -> new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
    };
  }

  /** The schema of the vectors that {@link VectorWriter} fills. */
  public static Schema toSchema(List<Field> fields) {
    return new Schema(
        fields.stream()
            .map(
                field ->
                    new org.apache.arrow.vector.types.pojo.Field(
                        field.name(),
                        new FieldType(field.nullable(), toArrowType(field.type()), null),
                        null))
            .toList());
  }
}
