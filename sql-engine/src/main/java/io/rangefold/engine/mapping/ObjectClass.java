package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes an application's records and beans apart and makes them, whether or not their class is
 * public.
 */
public record ObjectClass(Class<?> type, List<Property> properties) {
  public static ObjectClass of(Class<?> type) {
    return new ObjectClass(
        type,
        type.isRecord()
            ? Arrays.stream(type.getRecordComponents()).map(ObjectClass::component).toList()
            : Beans.properties(type));
  }

  /** The canonical constructor of a record, or the one without parameters of a bean. */
  public Function<@Nullable Object[], Object> constructor() {
    Class<?>[] classes =
        properties.stream()
            .filter(each -> type.isRecord())
            .map(Property::javaClass)
            .toArray(Class<?>[]::new);
    try {
      return Members.constructor(type.getDeclaredConstructor(classes));
    } catch (NoSuchMethodException e) {
      throw new RangefoldException(
          ErrorCode.TYPE_MISMATCH,
          type.getName() + " is not a record, and has no constructor without parameters",
          e);
    }
  }

  private static Property component(RecordComponent component) {
    return new Property(
        component.getDeclaringRecord(),
        component.getName(),
        component.getGenericType(),
        Getter.of(component.getAccessor()),
        null);
  }
}
