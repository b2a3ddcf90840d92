package io.rangefold.engine.type;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which types can be mixed in an expression without a CAST, and what their common type is.
 */
public final class Coercion {
  private Coercion() {}

  public static boolean isExact(DataType type) {
    return type.kind().isInteger() || type.kind() == TypeKind.DECIMAL;
  }

  public static boolean isNumber(DataType type) {
    return isExact(type) || type.kind().isFloating();
  }

  /** Whether the type is DATE or a timestamp type. */
  public static boolean isDated(DataType type) {
    return type.kind().isDated();
  }

  /** The DECIMAL that holds every value of an exact type. */
  public static DataType asDecimal(DataType exact) {
    return switch (exact.kind()) {
      case TINYINT -> DataType.decimal(3, 0);
      case SMALLINT -> DataType.decimal(5, 0);
      case INTEGER -> DataType.decimal(10, 0);
      case BIGINT -> DataType.decimal(19, 0);
      default -> exact;
    };
  }

  /** The digits that an exact type has before the point. */
  public static int wholeDigits(DataType exact) {
    return asDecimal(exact).precision() - exact.scale();
  }

  /** The DECIMAL with this scale and as many of these whole digits as fit. */
  public static DataType decimal(int wholeDigits, int scale) {
    return DataType.decimal(Math.max(1, Math.min(DataType.MAX_DIGITS, wholeDigits + scale)), scale);
  }

  /** The type of a column that takes values of both, as in UNION or CASE; null if there is none. */
  public static @Nullable DataType common(DataType one, DataType other) {
    if (one.equals(other) || other.equals(DataType.UNTYPED)) {
      return one;
    } else if (one.equals(DataType.UNTYPED)) {
      return other;
    } else if (one.isNested() && one.kind() == other.kind()) {
      return commonNested(one, other);
    } else if (isText(one) && isText(other)) {
      return DataType.VARCHAR;
    } else if (isUuidAndText(one.kind(), other.kind())) {
      return DataType.UUID;
    }
    // Within the numbers, kinds are declared from narrow to wide.
    DataType wider = one.kind().compareTo(other.kind()) > 0 ? one : other;
    if (isExact(one) && isExact(other)) {
      return wider.kind().isInteger()
          ? wider
          : decimal(
              Math.max(wholeDigits(one), wholeDigits(other)), Math.max(one.scale(), other.scale()));
    }
    if (isNumber(one) && isNumber(other)) {
      return one.kind() == TypeKind.DOUBLE || other.kind() == TypeKind.DOUBLE
          ? DataType.DOUBLE
          : DataType.REAL;
    }
    if (isDated(one) && isDated(other)) {
      return DataType.timestamp(
          one.kind().isZoned() || other.kind().isZoned(),
          one.kind().hasNanos() || other.kind().hasNanos());
    }
    return one.kind() == other.kind() ? DataType.of(one.kind()) : null;
  }

  /** Structs are matched by name, and the result has the fields of both. */
  private static @Nullable DataType commonNested(DataType one, DataType other) {
    if (one.isTuple() && !other.isTuple()) {
      return commonNested(other, one);
    }
    List<String> names = new ArrayList<>(one.fields().stream().map(Field::name).toList());
    List<DataType> types = new ArrayList<>(Field.types(one.fields()));
    for (int i = 0; i < other.fields().size(); i++) {
      int place = one.counterpart(other, i);
      DataType both = place < 0 ? other.part(i) : common(types.get(place), other.part(i));
      if (both == null || (place < 0 && other.isTuple())) {
        return null;
      } else if (place < 0) {
        names.add(other.fields().get(i).name());
        types.add(both);
      } else {
        types.set(place, both);
      }
    }
    return types.size() == one.fields().size()
        ? one.withParts(types)
        : DataType.struct(names, types);
  }

  /** Applications keep UUIDs in text columns, so either type does where the other is needed. */
  public static boolean isUuidAndText(TypeKind one, TypeKind other) {
    return (one == TypeKind.UUID && other == TypeKind.VARCHAR)
        || (one == TypeKind.VARCHAR && other == TypeKind.UUID);
  }

  /** Whether the type is VARCHAR or JSON. */
  public static boolean isText(DataType type) {
    return type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.JSON;
  }

  /** As {@link #common}, for the operands of an operator: REAL meets other numbers as DOUBLE. */
  public static @Nullable DataType commonOperand(DataType one, DataType other) {
    DataType common = common(one, other);
    return DataType.REAL.equals(common) && !one.equals(other) ? DataType.DOUBLE : common;
  }
}
