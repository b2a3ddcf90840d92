package io.rangefold.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** No value makes this method fail, so a plan may call it on rows that the query would not. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Total {
  /** Operands, such as a pattern, that may be invalid in themselves and so must be constants. */
  int[] ifConstant() default {};
}
