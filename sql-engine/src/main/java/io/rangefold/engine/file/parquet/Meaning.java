package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.arrow.ArrowTypes;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Infinity;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The SQL type of a leaf, and the form in which its values are stored.
 *
 * @param floorsNanos as in {@link io.rangefold.runtime.arrow.TimeScale}
 */
record Meaning(DataType type, Form form, boolean floorsNanos) {
  static final int UUID_BYTES = 16;
  static final int INTERVAL_BYTES = 12;

  private Meaning(DataType type, Form form) {
    this(type, form, false);
  }

  /** By the logical type if there is one, else by the older converted type; null if unreadable. */
  static @Nullable Meaning of(SchemaElement element) {
    LogicalType logical = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    if (logical.isSetDECIMAL()) {
      return decimal(element, logical.getDECIMAL().getPrecision(), logical.getDECIMAL().getScale());
    } else if (element.getConverted_type() == ConvertedType.DECIMAL) {
      return decimal(element, element.getPrecision(), element.getScale());
    }
    return switch (element.getType()) {
      case BOOLEAN -> new Meaning(DataType.BOOLEAN, Form.SAME);
      case FLOAT -> new Meaning(DataType.REAL, Form.FLOAT);
      case DOUBLE -> new Meaning(DataType.DOUBLE, Form.SAME);
      case INT96 -> new Meaning(DataType.TIMESTAMP, Form.JULIAN_NANOS);
      case INT32, INT64 -> number(element, logical);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> bytes(element, logical);
    };
  }

  /**
   * The form of values whose words are known to be at least {@code min}. Dates, and timestamps in
   * their type's own unit, differ from their words only at {@code -infinity}.
   */
  Form formAbove(long min) {
    TypeKind kind = type.kind();
    boolean ownUnit = form == Form.DAYS || form == (kind.hasNanos() ? Form.NANOS : Form.MICROS);
    return ownUnit && kind.isDated() && min > -Infinity.of(kind) ? Form.SAME : form;
  }

  private static @Nullable Meaning decimal(SchemaElement element, int precision, int scale) {
    DataType type = ArrowTypes.decimal(precision, scale);
    Form form =
        switch (element.getType()) {
          case INT32, INT64 -> Form.SAME;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Form.BIG_ENDIAN;
          default -> null;
        };
    return type == null || form == null ? null : new Meaning(type, form);
  }

  private static @Nullable Meaning number(SchemaElement element, LogicalType logical) {
    ConvertedType converted = element.getConverted_type();
    if (logical.isSetINTEGER()) {
      return integer(
          element, logical.getINTEGER().getBitWidth(), logical.getINTEGER().isIsSigned());
    } else if (logical.isSetTIMESTAMP()) {
      TimestampType timestamp = logical.getTIMESTAMP();
      TimeUnit unit = timestamp.getUnit();
      return time(DataType.timestamp(timestamp.isIsAdjustedToUTC(), unit.isSetNANOS()), unit);
    } else if (logical.isSetTIME()) {
      return time(DataType.TIME, logical.getTIME().getUnit());
    } else if (logical.isSetDATE() || converted == ConvertedType.DATE) {
      return new Meaning(DataType.DATE, Form.DAYS);
    } else if (logical.isSetUNKNOWN() && element.getType() == Type.INT32) {
      return new Meaning(DataType.UNTYPED, Form.SAME);
    } else if (converted == null) {
      return integer(element, physicalBits(element), true);
    }
    return switch (converted) {
      case INT_8, UINT_8 -> integer(element, Byte.SIZE, converted == ConvertedType.INT_8);
      case INT_16, UINT_16 -> integer(element, Short.SIZE, converted == ConvertedType.INT_16);
      case INT_32, UINT_32 -> integer(element, Integer.SIZE, converted == ConvertedType.INT_32);
      case INT_64, UINT_64 -> integer(element, Long.SIZE, converted == ConvertedType.INT_64);
      case TIME_MILLIS -> new Meaning(DataType.TIME, Form.MILLIS);
      case TIME_MICROS -> new Meaning(DataType.TIME, Form.MICROS);
      // The format defines these two as adjusted to UTC.
      case TIMESTAMP_MILLIS -> new Meaning(DataType.TIMESTAMPTZ, Form.MILLIS);
      case TIMESTAMP_MICROS -> new Meaning(DataType.TIMESTAMPTZ, Form.MICROS);
      default -> null;
    };
  }

  private static @Nullable Meaning integer(SchemaElement element, int bits, boolean signed) {
    DataType type = ArrowTypes.integer(bits, signed);
    if (type == null || (bits == Long.SIZE) != (element.getType() == Type.INT64)) {
      return null;
    }
    return new Meaning(type, signed ? Form.SAME : Form.UNSIGNED);
  }

  private static @Nullable Meaning time(DataType type, TimeUnit unit) {
    if (unit.isSetMICROS()) {
      return new Meaning(type, Form.MICROS);
    }
    return unit.isSet() ? new Meaning(type, unit.isSetNANOS() ? Form.NANOS : Form.MILLIS) : null;
  }

  private static Meaning bytes(SchemaElement element, LogicalType logical) {
    ConvertedType converted = element.getConverted_type();
    int width = element.getType() == Type.BYTE_ARRAY ? 0 : element.getType_length();
    if (logical.isSetUUID() && width == UUID_BYTES) {
      return new Meaning(DataType.UUID, Form.UUID);
    } else if (logical.isSetFLOAT16() && width == Short.BYTES) {
      return new Meaning(DataType.REAL, Form.HALF_FLOAT);
    } else if (converted == ConvertedType.INTERVAL && width == INTERVAL_BYTES) {
      return new Meaning(DataType.INTERVAL, Form.INTERVAL);
    } else if (logical.isSetJSON() || converted == ConvertedType.JSON) {
      return new Meaning(DataType.JSON, Form.SAME);
    }
    boolean text =
        logical.isSetSTRING()
            || logical.isSetENUM()
            || converted == ConvertedType.UTF8
            || converted == ConvertedType.ENUM;
    return new Meaning(text ? DataType.VARCHAR : DataType.VARBINARY, Form.SAME);
  }

  private static int physicalBits(SchemaElement element) {
    return element.getType() == Type.INT64 ? Long.SIZE : Integer.SIZE;
  }

  /** How a stored value differs from its word or its string. */
  enum Form {
    SAME,
    UNSIGNED,
    FLOAT,
    HALF_FLOAT,
    DAYS,
    MILLIS,
    MICROS,
    NANOS,
    /** Nanoseconds of the day, then the Julian day. */
    JULIAN_NANOS,
    /** An unscaled decimal in two's complement, of any length. */
    BIG_ENDIAN,
    UUID,
    /** Months, days and milliseconds. */
    INTERVAL
  }
}
