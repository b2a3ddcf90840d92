package io.rangefold.engine.mapping;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Views of the parts of some objects, nulls left out. Nothing is read until a view is. */
public final class Parts {
  private Parts() {}

  /** One part of each object. */
  public static Iterable<Object> of(Iterable<?> objects, Function<Object, @Nullable Object> part) {
    return () -> {
      Iterator<?> rest = objects.iterator();
      return new AbstractIterator<>() {
        @Override
        protected @Nullable Object computeNext() {
          while (rest.hasNext()) {
            Object object = rest.next();
            Object value = object == null ? null : part.apply(object);
            if (value != null) {
              return value;
            }
          }
          return endOfData();
        }
      };
    };
  }

  /** Any number of parts of each object. */
  static Iterable<Object> all(Iterable<?> objects, Function<Object, Iterable<?>> parts) {
    return present(Iterables.concat(Iterables.transform(present(objects), parts::apply)));
  }

  static Iterable<Object> present(Iterable<?> objects) {
    return Iterables.filter(objects, Object.class);
  }
}
