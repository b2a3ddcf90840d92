/** The operators that apply compiled expressions to a stream of rows. Depends on {@code exec}. */
@NullMarked
package io.rangefold.runtime.filter;

import org.jspecify.annotations.NullMarked;
