/**
 * Operators that make, count or pass on rows without looking at their values, and the reader that
 * streams a result in order. Depends on {@code exec}, {@code relation}, {@code key} and {@code
 * spill}.
 */
@NullMarked
package io.rangefold.runtime.flow;

import org.jspecify.annotations.NullMarked;
