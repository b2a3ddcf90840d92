package io.rangefold.engine.mapping;

import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.List;

/**
 * How a Java type stands for SQL values. Its converters take or give {@link Values boxed forms}.
 * Names are matched and classes checked when a converter is made, and not for each value.
 */
public sealed interface JavaType
    permits ScalarType, OptionalType, ListType, MapType, ObjectType, DynamicType {
  /** Fails if a class contains itself. Any other part without a SQL form fails when it is used. */
  static JavaType of(Type type) {
    return JavaTypes.of(type);
  }

  /**
   * The SQL type that holds these values. They are read only if it depends on them, as the scale of
   * a DECIMAL does. A part about which nothing is known is {@link DataType#UNTYPED}.
   */
  DataType typeFor(Iterable<?> values, Typing typing);

  /** The SQL type for values that are not known yet. */
  default DataType declaredType() {
    return typeFor(List.of(), Typing.SAMPLE);
  }

  /**
   * Converts objects to a type that {@link #typeFor} gave.
   *
   * @param exact whether a value with more digits than the type is an error, or else is rounded
   */
  Converter toSql(DataType target, boolean exact);

  /** Converts the values of a SQL type to objects, as CAST would. */
  Converter fromSql(DataType source, ZoneId zone);
}
