/**
 * Converts between Calcite's operators and the optimiser's plans. Depends on {@code plan}, {@code
 * subquery} and {@code logical}.
 */
@NullMarked
package io.rangefold.planner.convert;

import org.jspecify.annotations.NullMarked;
