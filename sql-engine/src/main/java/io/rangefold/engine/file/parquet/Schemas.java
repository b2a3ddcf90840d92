package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/**
 * How each SQL type is written: with its logical type, and the converted type for older readers.
 */
final class Schemas {
  static final int WIDE_DECIMAL_BYTES = 16;

  private static final int MAX_INT_DIGITS = 9;

  private Schemas() {}

  static SchemaElement elementOf(Field field) {
    SchemaElement element =
        new SchemaElement(field.name()).setRepetition_type(FieldRepetitionType.OPTIONAL);
    DataType type = field.type();
    return switch (type.kind()) {
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case TINYINT -> narrow(element, Byte.SIZE, ConvertedType.INT_8);
      case SMALLINT -> narrow(element, Short.SIZE, ConvertedType.INT_16);
      case INTEGER -> element.setType(Type.INT32);
      case BIGINT -> element.setType(Type.INT64);
      case REAL -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case DECIMAL -> decimal(element, type);
      case VARCHAR ->
          annotate(
              element, Type.BYTE_ARRAY, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
      case VARBINARY -> element.setType(Type.BYTE_ARRAY);
      case UUID, JSON, LIST, STRUCT, MAP ->
          throw new RangefoldException(
              ErrorCode.UNSUPPORTED, type + " is not supported in Parquet");
      case DATE ->
          annotate(element, Type.INT32, LogicalType.DATE(new DateType()), ConvertedType.DATE);
      case TIME ->
          annotate(
              element,
              Type.INT64,
              LogicalType.TIME(new TimeType(false, micros())),
              ConvertedType.TIME_MICROS);
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> timestamp(element, type.kind());
      case INTERVAL ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(Meaning.INTERVAL_BYTES)
              .setConverted_type(ConvertedType.INTERVAL);
    };
  }

  private static SchemaElement narrow(SchemaElement element, int bits, ConvertedType converted) {
    return annotate(
        element, Type.INT32, LogicalType.INTEGER(new IntType((byte) bits, true)), converted);
  }

  /** There is no converted type for nanoseconds. */
  private static SchemaElement timestamp(SchemaElement element, TypeKind kind) {
    TimeUnit unit = kind.hasNanos() ? TimeUnit.NANOS(new NanoSeconds()) : micros();
    element
        .setType(Type.INT64)
        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(kind.isZoned(), unit)));
    return kind.hasNanos() ? element : element.setConverted_type(ConvertedType.TIMESTAMP_MICROS);
  }

  private static SchemaElement decimal(SchemaElement element, DataType type) {
    Type physical = type.precision() <= MAX_INT_DIGITS ? Type.INT32 : Type.INT64;
    if (type.isWide()) {
      physical = Type.FIXED_LEN_BYTE_ARRAY;
      element.setType_length(WIDE_DECIMAL_BYTES);
    }
    LogicalType logical = LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision()));
    return annotate(element, physical, logical, ConvertedType.DECIMAL)
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  private static SchemaElement annotate(
      SchemaElement element, Type physical, LogicalType logical, ConvertedType converted) {
    return element.setType(physical).setLogicalType(logical).setConverted_type(converted);
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }
}
