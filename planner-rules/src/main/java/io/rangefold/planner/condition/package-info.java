/**
 * Brings a join's condition, however it is spelt, to one normal form: disjoint branches, each of
 * equality keys, filters of one side, bounds on keys, and a residual. Expressions stay over the
 * fields of both inputs, left first. Depends on {@code plan}.
 */
@NullMarked
package io.rangefold.planner.condition;

import org.jspecify.annotations.NullMarked;
