/**
 * Single values: their boxed and text forms, 128-bit numbers and the calendar. Depends on {@code
 * column} and {@code exec}.
 */
@NullMarked
package io.rangefold.runtime.value;

import org.jspecify.annotations.NullMarked;
