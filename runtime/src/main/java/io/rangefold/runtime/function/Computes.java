package io.rangefold.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the planner that a method is one of the functions that its rules can rewrite. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Computes {
  Known value();

  /** Each is defined by the planner's {@code ScalarTrait} of the same name. */
  enum Known {
    ABSOLUTE_VALUE,
    EXPONENTIAL,
    POWER,
    DATE_DIFFERENCE,
    WHOLE_UNITS,
    INTERVAL_PART,
    DATE_PART,
    SECONDS_BETWEEN,
    NEAREST_NANOS,
    RAISE
  }
}
