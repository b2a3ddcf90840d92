package io.rangefold.runtime.function;

import io.rangefold.runtime.type.TypeKind;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The SQL type whose word a {@code long} holds, or whose bytes a {@code Text} holds. A nested kind
 * stands for any nested type.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface Sql {
  TypeKind value();
}
