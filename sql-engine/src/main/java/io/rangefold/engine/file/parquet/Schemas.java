package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/**
 * How each SQL type is written: with its logical type, and the converted type for older readers.
 */
final class Schemas {
  static final int WIDE_DECIMAL_BYTES = 16;

  private static final int MAX_INT_DIGITS = 9;

  private Schemas() {}

  /** The schema of a file, in depth-first order. */
  static List<SchemaElement> of(List<Field> fields) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(fields.size()));
    fields.forEach(field -> add(field.name(), field.type(), FieldRepetitionType.OPTIONAL, schema));
    return schema;
  }

  private static void add(
      String name, DataType type, FieldRepetitionType repetition, List<SchemaElement> schema) {
    schema.add(describe(new SchemaElement(name).setRepetition_type(repetition), type));
    if (type.kind() == TypeKind.LIST) {
      schema.add(repeated("list", 1));
      add("element", type.element(), FieldRepetitionType.OPTIONAL, schema);
    } else if (type.kind() == TypeKind.MAP) {
      schema.add(repeated("key_value", 2));
      add("key", type.element().part(0), FieldRepetitionType.REQUIRED, schema);
      add("value", type.element().part(1), FieldRepetitionType.OPTIONAL, schema);
    } else {
      type.fields()
          .forEach(part -> add(part.name(), part.type(), FieldRepetitionType.OPTIONAL, schema));
    }
  }

  private static SchemaElement repeated(String name, int children) {
    return new SchemaElement(name)
        .setRepetition_type(FieldRepetitionType.REPEATED)
        .setNum_children(children);
  }

  private static SchemaElement describe(SchemaElement element, DataType type) {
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
      case JSON ->
          annotate(element, Type.BYTE_ARRAY, LogicalType.JSON(new JsonType()), ConvertedType.JSON);
      case UUID ->
          element
              .setType(Type.FIXED_LEN_BYTE_ARRAY)
              .setType_length(Meaning.UUID_BYTES)
              .setLogicalType(LogicalType.UUID(new UUIDType()));
      case STRUCT -> element.setNum_children(type.fields().size());
      case LIST ->
          element
              .setNum_children(1)
              .setLogicalType(LogicalType.LIST(new ListType()))
              .setConverted_type(ConvertedType.LIST);
      case MAP ->
          element
              .setNum_children(1)
              .setLogicalType(LogicalType.MAP(new MapType()))
              .setConverted_type(ConvertedType.MAP);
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
