/**
 * Gives a parsed query its meaning: Calcite's validator, extended with our rules for names and
 * types, and the translation of what it validated to a logical plan. Depends on {@code syntax},
 * {@code type} and {@code function}.
 */
@NullMarked
package io.rangefold.engine.validate;

import org.jspecify.annotations.NullMarked;
