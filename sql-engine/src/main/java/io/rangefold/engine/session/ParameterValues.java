package io.rangefold.engine.session;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Matches the values of parameters to their types. Text takes any type, as a quoted literal does.
 * Any other value keeps its own type unless the parameter's is a wider one: {@code n / ?} with 2.0
 * is not an integer division, and {@code n < ?} with 1.5 is not {@code n < 2}.
 */
final class ParameterValues {
  private static final Pattern DECIMAL = Pattern.compile(" *[-+]?\\d{0,38}\\.\\d{1,38} *");

  private ParameterValues() {}

  static boolean fit(List<@Nullable Object> values, List<DataType> types) {
    for (int i = 0; i < values.size(); i++) {
      if (!fits(values.get(i), types.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** Whether values would give a statement the types that it has taken in place of its own. */
  static boolean give(List<@Nullable Object> values, List<DataType> taken, List<DataType> own) {
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      boolean sameKind =
          value == null
              || taken.get(i).equals(own.get(i))
              || value.getClass() == Values.boxedClass(taken.get(i));
      if (!sameKind || !fits(value, taken.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** The values, with text for a DECIMAL as the number, so that it keeps all its digits. */
  static List<@Nullable Object> readDecimals(List<@Nullable Object> values, List<DataType> types) {
    List<@Nullable Object> read = new ArrayList<>(values);
    for (int i = 0; i < values.size(); i++) {
      read.set(i, readDecimal(values.get(i), types.get(i)));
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
      converted.add(Conversions.convert(values.get(i), types.get(i), zone));
    }
    return converted;
  }

  /** Equal for two lists of values if they have the same types. */
  static List<Object> signature(List<@Nullable Object> values) {
    List<Object> signature = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof BigDecimal number) {
        signature.add(List.of(number.precision(), number.scale()));
      } else {
        signature.add(value == null ? String.class : value.getClass());
      }
    }
    return signature;
  }

  private static boolean fits(@Nullable Object value, DataType type) {
    TypeKind kind = type.kind();
    if (value instanceof BigDecimal number) {
      return kind == TypeKind.DOUBLE || (kind == TypeKind.DECIMAL && hasRoom(type, number));
    } else if (value == null || value instanceof String) {
      return !(readDecimal(value, type) instanceof BigDecimal number) || hasRoom(type, number);
    } else if (value.getClass() == Values.boxedClass(type)) {
      return true;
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

  private static boolean hasRoom(DataType type, BigDecimal number) {
    return number.scale() <= type.scale()
        && (long) number.precision() - number.scale() <= type.precision() - type.scale();
  }
}
