package io.rangefold.runtime.function;

import java.util.List;

/** Where the {@link Scalar} methods are. */
public final class Library {
  public static final List<Class<?>> CLASSES =
      List.of(
          Arithmetic.class,
          Mathematics.class,
          Rounding.class,
          Integers.class,
          Substrings.class,
          Texts.class,
          Soundex.class,
          Binaries.class,
          Matching.class,
          JsonFunctions.class,
          DateArithmetic.class,
          DateDifferences.class,
          DateParts.class,
          DatePeriods.class,
          DateValues.class,
          DateTexts.class,
          NumberTexts.class);

  private Library() {}
}
