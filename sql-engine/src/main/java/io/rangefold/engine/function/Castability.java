package io.rangefold.engine.function;

import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which casts exist. */
public final class Castability {
  private Castability() {}

  public static boolean canCast(DataType from, DataType to) {
    if (from.isNested() && from.kind() == to.kind()) {
      return canCastParts(from, to);
    } else if (from.kind() == to.kind()
        || from.kind() == TypeKind.VARCHAR
        || from.kind() == TypeKind.JSON
        || from.equals(DataType.UNTYPED)) {
      return true;
    }
    return switch (to.kind()) {
      case VARCHAR, JSON -> true;
      case BOOLEAN -> Coercion.isNumber(from);
      case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL ->
          Coercion.isNumber(from) || from.kind() == TypeKind.BOOLEAN;
      case DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> Coercion.isDated(from);
      case TIME -> Coercion.isDated(from) && from.kind() != TypeKind.DATE;
      case VARBINARY, INTERVAL, UUID, LIST, STRUCT, MAP -> false;
    };
  }

  /** The name of a field, at any depth, that a cast would drop; null if there is none. */
  public static @Nullable String droppedField(DataType from, DataType to) {
    String dropped = null;
    for (int i = 0; from.kind() == to.kind() && i < from.fields().size() && dropped == null; i++) {
      int target = to.counterpart(from, i);
      dropped =
          target < 0 ? from.fields().get(i).name() : droppedField(from.part(i), to.part(target));
    }
    return dropped;
  }

  /** Two structs must have a field in common. */
  private static boolean canCastParts(DataType from, DataType to) {
    int[] matched =
        IntStream.range(0, to.fields().size()).filter(i -> from.counterpart(to, i) >= 0).toArray();
    return matched.length > 0
        && Arrays.stream(matched)
            .allMatch(i -> canCast(from.part(from.counterpart(to, i)), to.part(i)));
  }

  /** Whether a cast's result depends on the session's time zone, and so must not enter a plan. */
  public static boolean dependsOnZone(DataType from, DataType to) {
    return (from.isNested() || to.isNested())
        ? from.contains(part -> part.kind().isZoned()) || to.contains(part -> part.kind().isZoned())
        : from.kind().isZoned() != to.kind().isZoned();
  }
}
