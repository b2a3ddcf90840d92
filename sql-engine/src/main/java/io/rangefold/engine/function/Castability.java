package io.rangefold.engine.function;

import io.rangefold.engine.type.Coercion;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;

/** Which casts exist. */
public final class Castability {
  private Castability() {}

  public static boolean canCast(DataType from, DataType to) {
    if (from.kind() == to.kind() || from.kind() == TypeKind.VARCHAR) {
      return true;
    }
    return switch (to.kind()) {
      case VARCHAR -> true;
      case BOOLEAN -> Coercion.isNumber(from);
      case TINYINT, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DECIMAL ->
          Coercion.isNumber(from) || from.kind() == TypeKind.BOOLEAN;
      case DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> Coercion.isDated(from);
      case TIME -> Coercion.isDated(from) && from.kind() != TypeKind.DATE;
      case VARBINARY, INTERVAL -> false;
    };
  }

  /** Whether a cast's result depends on the session's time zone, and so must not enter a plan. */
  public static boolean dependsOnZone(DataType from, DataType to) {
    return from.kind().isZoned() != to.kind().isZoned();
  }
}
