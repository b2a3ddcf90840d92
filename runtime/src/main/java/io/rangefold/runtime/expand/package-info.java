/**
 * The operator that turns each row into many, for UNNEST and for series. Depends on {@code exec},
 * {@code flow} and {@code value}.
 */
@NullMarked
package io.rangefold.runtime.expand;

import org.jspecify.annotations.NullMarked;
