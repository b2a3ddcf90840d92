/**
 * Turns a validated query into a logical plan. It stands in for Calcite's SqlToRelConverter, which
 * expands aggregates, retypes literals and misplaces correlated references. Depends on {@code
 * typing}, on {@code syntax} for errors, and on {@code codegen} to compute constants.
 */
@NullMarked
package io.rangefold.engine.translate;

import org.jspecify.annotations.NullMarked;
