package io.rangefold.runtime.function;

import java.util.List;

/** Where the {@link Scalar} methods are. */
public final class Library {
  public static final List<Class<?>> CLASSES = List.of(DateArithmetic.class);

  private Library() {}
}
