/**
 * Gives a parsed query its meaning: Calcite's validator, extended with our rules for names and
 * types, and the {@link io.rangefold.engine.validate.Analyzer} that goes on to a logical plan.
 * Depends on {@code syntax}, {@code typing} and {@code translate}, and on {@code codegen} to
 * compute constants.
 */
@NullMarked
package io.rangefold.engine.validate;

import org.jspecify.annotations.NullMarked;
