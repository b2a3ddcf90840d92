package io.rangefold.engine.mapping;

import com.google.common.collect.Iterables;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Views of the parts of some objects, nulls left out. Nothing is read until a view is. */
public final class Parts {
  private Parts() {}

  /** One part of each object. */
  public static Iterable<Object> of(Iterable<?> objects, Function<Object, @Nullable Object> part) {
    return present(Iterables.<Object, @Nullable Object>transform(present(objects), part::apply));
  }

  /** Any number of parts of each object. */
  static Iterable<Object> all(Iterable<?> objects, Function<Object, Iterable<?>> parts) {
    return present(Iterables.concat(Iterables.transform(present(objects), parts::apply)));
  }

  static Iterable<Object> present(Iterable<?> objects) {
    return Iterables.filter(objects, Object.class);
  }
}
