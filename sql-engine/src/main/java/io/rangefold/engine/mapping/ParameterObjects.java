package io.rangefold.engine.mapping;

import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Boxes the objects that are given for a statement's parameters. */
public final class ParameterObjects {
  private ParameterObjects() {}

  /**
   * The boxed form of an object, which later changes to the object do not reach. A UUID is passed
   * as text, so that it takes the type of its place, which may be UUID or VARCHAR.
   *
   * @param expected the type that the parameter's place suggests, if any
   */
  public static @Nullable Object box(@Nullable Object value, @Nullable DataType expected) {
    if (value == null || isPlain(value)) {
      return value;
    }
    if (JavaValues.knows(value.getClass())) {
      return value instanceof UUID ? value.toString() : JavaValues.toSql(value);
    }
    JavaType type = DynamicType.typeOf(value.getClass());
    if (type instanceof OptionalType) {
      return box(OptionalType.unwrap(value), expected);
    }
    DataType own = type.typeFor(List.of(value), Typing.ALL.expecting(expected));
    return type.toSql(own, true).convert(value);
  }

  /** The commonest values, which are their own boxed forms. */
  public static boolean isPlain(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Double;
  }
}
