package io.rangefold.runtime.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * An {@code int} that takes the nanoseconds, from 0 to 999, that a timestamp operand lost on its
 * way to microseconds. So one method serves both precisions. Such parameters follow the operands,
 * one for each timestamp in turn.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Nanoseconds {}
