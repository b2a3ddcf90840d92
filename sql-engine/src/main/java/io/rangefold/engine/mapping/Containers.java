package io.rangefold.engine.mapping;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes the collections and maps into which values are read. */
final class Containers {
  private Containers() {}

  /** The first maker whose product is of a class. */
  static <T> Supplier<T> choose(List<Supplier<T>> makers, Class<?> declared) {
    return makers.stream()
        .filter(maker -> declared.isInstance(maker.get()))
        .findFirst()
        .orElseThrow(
            () ->
                new RangefoldException(
                    ErrorCode.TYPE_MISMATCH,
                    "A value cannot be read as %s; declare a List, a Set or a Map"
                        .formatted(declared.getName())));
  }

  /** Fills a container, which refuses nulls and what is not comparable if it is sorted. */
  static <T> T fill(T container, Consumer<T> filling) {
    try {
      filling.accept(container);
      return container;
    } catch (NullPointerException | ClassCastException e) {
      throw new RangefoldException(
          ErrorCode.INVALID_CAST,
          "A sorted set or map cannot hold NULL, or objects that are not Comparable",
          e);
    }
  }
}
