package io.rangefold.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public static method a SQL function. It is called only when no operand is NULL; otherwise
 * the result is NULL. Methods with one SQL name are overloads.
 *
 * <p>Java types stand for SQL types: {@code boolean}, {@code int} for INTEGER, {@code long} for
 * BIGINT, {@code float} for REAL, {@code double}, {@code Text} for VARCHAR, {@code Interval}, and
 * {@code Int128} for the unscaled value of any DECIMAL. {@link Sql} names another type. A date or
 * timestamp of any type is converted to the timestamp that a parameter takes.
 *
 * <p>Parameters of these types are supplied by the engine and take no operand:
 *
 * <ul>
 *   <li>{@code Query}, and {@code Zone} for the session's time zone. Either keeps a call from being
 *       evaluated while planning.
 *   <li>{@link Nanoseconds}, for a result that depends on what is finer than a microsecond.
 *   <li>{@link Derived}, to remember a compiled pattern or the like.
 *   <li>{@code DataType}: the first is the first operand's type, and a second the result's.
 *   <li>{@code NestedCodec} and {@link ListIndex}: one for the first operand's type.
 *   <li>The last {@code Text} of a method that returns one: an empty buffer for the result.
 * </ul>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scalar {
  /** The SQL names. The default is the method's, with {@code snake_case} for {@code camelCase}. */
  String[] value() default {};

  /** How the result's type is found. */
  Result result() default Result.DECLARED;

  /** Whether equal operands give equal results within one execution. */
  boolean deterministic() default true;

  /** Whether the result is NULL, without a call, where a date or timestamp operand is infinite. */
  boolean nullIfInfinite() default false;

  /** Whether the function only serves to build others, and so is left out of lists and hints. */
  boolean internal() default false;

  /** The rules for a result's type. */
  enum Result {
    /** The method's return type. */
    DECLARED,
    /** The first operand's type. */
    FIRST_OPERAND,
    /**
     * The method's return type, a timestamp, which is given the nanoseconds of the last timestamp
     * operand if that has any.
     */
    KEEPS_NANOS,
    /** The type that the operands have in common. */
    WIDEST_OPERAND,
    /** The first operand's type; a DECIMAL keeps only the places that a second operand asks for. */
    ROUNDED,
    /** A DECIMAL with the places of the {@link NumberTemplate} that is the second operand. */
    TEMPLATE_SCALE
  }
}
