package io.rangefold.engine.udf;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import io.rangefold.engine.mapping.JavaReader;
import io.rangefold.engine.mapping.JavaValues;
import io.rangefold.engine.mapping.ObjectClass;
import io.rangefold.engine.mapping.Property;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes of an aggregate's SQL arguments the one object that an application's add takes. */
record JavaArguments<A>(
    List<Type> types, List<JavaReader> readers, Function<@Nullable Object[], A> constructor) {
  /** A record stands for one argument for each component, and any other class for one. */
  static <A> JavaArguments<A> of(Class<A> javaClass, ZoneId zone) {
    Class<A> boxed = Primitives.wrap(javaClass);
    if (!javaClass.isRecord() || JavaValues.knows(javaClass)) {
      return of(List.of(boxed), values -> boxed.cast(requireNonNull(values[0])), zone);
    }
    ObjectClass record = ObjectClass.of(javaClass);
    if (record.properties().isEmpty()) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "An aggregate needs an argument, but " + javaClass.getName() + " has no component");
    }
    return of(
        record.properties().stream().map(Property::type).toList(),
        record.constructor().andThen(boxed::cast),
        zone);
  }

  private static <A> JavaArguments<A> of(
      List<Type> types, Function<@Nullable Object[], A> constructor, ZoneId zone) {
    return new JavaArguments<>(types, JavaFunctions.readers(types, zone), constructor);
  }

  /** Reads a row in which no argument is NULL. */
  A read(List<DataType> sqlTypes, Column[] columns, int row) {
    @Nullable Object[] values = new Object[columns.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = readers.get(i).read(requireNonNull(Values.get(sqlTypes.get(i), columns[i], row)));
    }
    return constructor.apply(values);
  }
}
