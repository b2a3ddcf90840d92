package io.rangefold.engine.mapping;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.Type;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A component of a record, or a property of a bean.
 *
 * @param setter null for a component, and for a property that can only be read
 */
public record Property(
    Class<?> owner,
    String name,
    Type type,
    Getter getter,
    @Nullable BiConsumer<Object, @Nullable Object> setter) {
  public Class<?> javaClass() {
    return TypeToken.of(type).getRawType();
  }

  /** How an error names it. */
  public String place() {
    return (owner.isRecord() ? "component " : "property ") + this;
  }

  @Override
  public String toString() {
    return owner.getSimpleName() + "." + name;
  }
}
