package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.RangefoldException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts the values of one type, in one direction. Thread-safe. */
public interface Converter {
  @Nullable Object convert(@Nullable Object value);

  /** Leaves null as it is. */
  static Converter unlessNull(Function<Object, @Nullable Object> conversion) {
    return value -> value == null ? null : conversion.apply(value);
  }

  /** The same, with errors that name a place; see {@link RangefoldException#in}. */
  default Converter in(String place) {
    return value -> {
      try {
        return convert(value);
      } catch (RangefoldException e) {
        throw e.in(place);
      }
    };
  }
}
