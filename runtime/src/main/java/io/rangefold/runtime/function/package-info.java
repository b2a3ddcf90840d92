/**
 * The meaning of every scalar function, operator and cast, as static methods that generated code
 * calls for each row. See {@link io.rangefold.runtime.function.Scalar}. Depends on {@code value}.
 */
@NullMarked
package io.rangefold.runtime.function;

import org.jspecify.annotations.NullMarked;
