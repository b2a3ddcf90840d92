package io.rangefold.engine.session;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.NestedValue;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Matches the values of parameters to their types. Text takes any type, as a quoted literal does.
 * Any other value keeps its own type unless the parameter's is a wider one: {@code n / ?} with 2.0
 * is not an integer division, and {@code n < ?} with 1.5 is not {@code n < 2}. Likewise a timestamp
 * keeps its nanoseconds, or a year that nanoseconds cannot count to. A nested value takes the
 * parameter's type if each of its parts would.
 */
final class ParameterValues {
  private static final Pattern DECIMAL = Pattern.compile(" *[-+]?\\d{0,38}\\.\\d{1,38} *");

  private ParameterValues() {}

  static boolean fit(List<@Nullable Object> values, List<DataType> types, Prepared prepared) {
    for (int i = 0; i < values.size(); i++) {
      if (!fits(values.get(i), types.get(i), prepared.dropsNanos(i))) {
        return false;
      }
    }
    return true;
  }

  /** Whether values would give a statement the types that it has taken in place of its own. */
  static boolean give(List<@Nullable Object> values, List<DataType> taken, Prepared prepared) {
    List<DataType> own = prepared.parameterTypes();
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      boolean sameKind =
          value == null
              || taken.get(i).equals(own.get(i))
              || value.getClass() == Values.boxedClass(taken.get(i));
      if (!sameKind || !fits(value, taken.get(i), prepared.dropsNanos(i))) {
        return false;
      }
    }
    return true;
  }

  /**
   * The values, with text for a DECIMAL or a timestamp read where that keeps more of its digits,
   * and with the parameter's type for each nested value that fits it.
   */
  static List<@Nullable Object> readTexts(
      List<@Nullable Object> values, List<DataType> types, ZoneId zone) {
    List<@Nullable Object> read = new ArrayList<>(values);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      DataType type = types.get(i);
      if (value instanceof NestedValue nested && fitsNested(nested, type)) {
        read.set(i, convert(i, value, type, zone));
        continue;
      }
      read.set(
          i,
          value instanceof String && type.kind().isTimestamp() && !fitsTimestamp(value, type)
              ? Conversions.convert(value, TimestampTypes.suiting(value, type), zone)
              : readDecimal(value, type));
    }
    return read;
  }

  private static @Nullable Object readDecimal(@Nullable Object value, DataType type) {
    return type.kind() == TypeKind.DECIMAL
            && value instanceof String text
            && DECIMAL.matcher(text).matches()
        ? new BigDecimal(text.strip())
        : value;
  }

  static List<@Nullable Object> convert(
      List<@Nullable Object> values, List<DataType> types, ZoneId zone) {
    List<@Nullable Object> converted = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      converted.add(convert(i, values.get(i), types.get(i), zone));
    }
    return converted;
  }

  static @Nullable Object convert(int index, @Nullable Object value, DataType type, ZoneId zone) {
    try {
      return Conversions.convert(value, type, zone);
    } catch (RangefoldException e) {
      throw e.in("parameter " + (index + 1));
    }
  }

  /** Equal for two lists of values if they have the same types. */
  static List<Object> signature(List<@Nullable Object> values) {
    List<Object> signature = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof BigDecimal number) {
        signature.add(List.of(number.precision(), number.scale()));
      } else if (value instanceof LocalDateTime
          || value instanceof Instant
          || value instanceof NestedValue) {
        signature.add(Conversions.typeOf(value, DataType.TIMESTAMP));
      } else {
        signature.add(value == null ? String.class : value.getClass());
      }
    }
    return signature;
  }

  /** Nanoseconds that a column will drop need no room, so a batch of such rows keeps one plan. */
  private static boolean fits(@Nullable Object value, DataType type, boolean dropsNanos) {
    if (value != null
        && type.kind().isTimestamp()
        && (value instanceof String || value.getClass() == Values.boxedClass(type))) {
      return (dropsNanos && !type.kind().hasNanos()) || fitsTimestamp(value, type);
    }
    return fits(value, type);
  }

  private static boolean fitsTimestamp(Object value, DataType type) {
    return type.kind().hasNanos()
        ? !TimestampTypes.isBeyondNanos(value)
        : !TimestampTypes.needsNanos(value);
  }

  private static boolean fits(@Nullable Object value, DataType type) {
    TypeKind kind = type.kind();
    if (value instanceof BigDecimal number) {
      return kind == TypeKind.DOUBLE || (kind == TypeKind.DECIMAL && hasRoom(type, number));
    } else if (value == null || value instanceof String) {
      return !(readDecimal(value, type) instanceof BigDecimal number) || hasRoom(type, number);
    } else if (value instanceof NestedValue nested) {
      return fitsNested(nested, type);
    } else if (value.getClass() == Values.boxedClass(type)) {
      return true;
    } else if (value instanceof UUID) {
      return kind == TypeKind.VARCHAR;
    } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return kind == TypeKind.BIGINT
          || kind == TypeKind.INTEGER
          || fits(BigDecimal.valueOf(((Number) value).longValue()), type);
    } else if (value instanceof Long number) {
      return fits(BigDecimal.valueOf(number), type);
    }
    return value instanceof Float
        ? kind == TypeKind.DOUBLE
        : value instanceof LocalDate && kind == TypeKind.TIMESTAMP;
  }

  private static boolean fitsNested(NestedValue value, DataType type) {
    DataType own = value.type();
    if (own.equals(type) || own.kind() != type.kind()) {
      return own.equals(type);
    }
    List<@Nullable Object> parts = value.parts();
    for (int i = 0; i < parts.size(); i++) {
      int place = own.kind() == TypeKind.STRUCT ? type.counterpart(own, i) : 0;
      if (place < 0 || !fitsPart(parts.get(i), type.part(place))) {
        return false;
      }
    }
    return true;
  }

  /** The element of {@code []} has no type to give. */
  private static boolean fitsPart(@Nullable Object part, DataType type) {
    return type.equals(DataType.UNTYPED) ? part == null : fits(part, type, false);
  }

  private static boolean hasRoom(DataType type, BigDecimal number) {
    return number.scale() <= type.scale()
        && (long) number.precision() - number.scale() <= type.precision() - type.scale();
  }
}
