package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Utf8;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Interval;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Int;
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
  /** The key under which a field's metadata names its extension type. */
  public static final String EXTENSION_KEY = ArrowType.ExtensionType.EXTENSION_METADATA_KEY_NAME;

  private static final String UUID_EXTENSION = "arrow.uuid";
  private static final String JSON_EXTENSION = "arrow.json";
  private static final ArrowType UUID_STORAGE = new ArrowType.FixedSizeBinary(2 * Long.BYTES);
  private static final int DECIMAL_BITS = 128;
  private static final Set<Integer> DECIMAL_WIDTHS = Set.of(32, 64, 128, 256);

  private ArrowTypes() {}

  /**
   * The SQL type that holds every value of an Arrow type without children, or null if there is
   * none. An extension type that is not known is read as its storage.
   */
  static @Nullable DataType toDataType(ArrowType type, String extension) {
    if (extension.equals(UUID_EXTENSION) && type.equals(UUID_STORAGE)) {
      return DataType.UUID;
    }
    return switch (type.getTypeID()) {
      case Null -> DataType.UNTYPED;
      case Bool -> DataType.BOOLEAN;
      case Int ->
          integer(((ArrowType.Int) type).getBitWidth(), ((ArrowType.Int) type).getIsSigned());
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
              ? DataType.DOUBLE
              : DataType.REAL;
      case Decimal -> {
        ArrowType.Decimal decimal = (ArrowType.Decimal) type;
        yield DECIMAL_WIDTHS.contains(decimal.getBitWidth())
            ? decimal(decimal.getPrecision(), decimal.getScale())
            : null;
      }
      case Utf8, LargeUtf8, Utf8View ->
          extension.equals(JSON_EXTENSION) ? DataType.JSON : DataType.VARCHAR;
      case Binary, LargeBinary, BinaryView, FixedSizeBinary -> DataType.VARBINARY;
      case Date -> DataType.DATE;
      case Time -> DataType.TIME;
      case Timestamp -> {
        ArrowType.Timestamp timestamp = (ArrowType.Timestamp) type;
        String zone = timestamp.getTimezone();
        yield DataType.timestamp(
            zone != null && !zone.isEmpty(), timestamp.getUnit() == TimeUnit.NANOSECOND);
      }
      case Interval, Duration -> DataType.INTERVAL;
      default -> null;
    };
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

  /** The bytes of each value of a readable type other than text or binary; 0 for a bit. */
  static int width(ArrowType type) {
    return switch (type.getTypeID()) {
      case Bool -> 0;
      case FixedSizeBinary -> ((ArrowType.FixedSizeBinary) type).getByteWidth();
      case Int -> ((ArrowType.Int) type).getBitWidth() / Byte.SIZE;
      case Decimal -> ((ArrowType.Decimal) type).getBitWidth() / Byte.SIZE;
      case Time -> ((ArrowType.Time) type).getBitWidth() == Integer.SIZE ? 4 : 8;
      case Date -> ((ArrowType.Date) type).getUnit() == DateUnit.DAY ? 4 : 8;
      case FloatingPoint ->
          switch (((ArrowType.FloatingPoint) type).getPrecision()) {
            case HALF -> 2;
            case SINGLE -> 4;
            case DOUBLE -> 8;
          };
      case Interval ->
          switch (((ArrowType.Interval) type).getUnit()) {
            case YEAR_MONTH -> 4;
            case DAY_TIME -> 8;
            case MONTH_DAY_NANO -> 16;
          };
      default -> Long.BYTES;
    };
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
      case VARCHAR, JSON -> ArrowType.Utf8.INSTANCE;
      case VARBINARY -> ArrowType.Binary.INSTANCE;
      case UUID -> UUID_STORAGE;
      case LIST -> ArrowType.List.INSTANCE;
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, Long.SIZE);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          new ArrowType.Timestamp(
              type.kind().hasNanos() ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND,
              type.kind().isZoned() ? "UTC" : null);
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
    };
  }

  /** The schema of the arrays that {@link VectorWriter} and {@link ArrayEncoder} fill. */
  public static Schema toSchema(List<Field> fields) {
    return new Schema(fields.stream().map(ArrowTypes::toField).toList());
  }

  private static org.apache.arrow.vector.types.pojo.Field toField(Field field) {
    DataType type = field.type();
    return toField(
        field,
        switch (type.kind()) {
          case LIST -> List.of(toField(new Field("item", type.element(), true)));
          case MAP -> {
            DataType entry = type.element();
            Field key = new Field("key", entry.part(0), false);
            yield List.of(
                toField(
                    new Field("entries", entry, false),
                    List.of(toField(key), toField(entry.fields().get(1)))));
          }
          default -> type.fields().stream().map(ArrowTypes::toField).toList();
        });
  }

  private static org.apache.arrow.vector.types.pojo.Field toField(
      Field field, List<org.apache.arrow.vector.types.pojo.Field> children) {
    Map<String, String> metadata =
        switch (field.type().kind()) {
          case UUID -> extension(UUID_EXTENSION);
          case JSON -> extension(JSON_EXTENSION);
          default -> Map.of();
        };
    return new org.apache.arrow.vector.types.pojo.Field(
        field.name(),
        new FieldType(field.nullable(), toArrowType(field.type()), null, metadata),
        children);
  }

  private static Map<String, String> extension(String name) {
    return Map.of(EXTENSION_KEY, name, ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA, "");
  }
}
