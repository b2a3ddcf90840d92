/**
 * The form in which the optimiser holds a query: a tree whose columns have plan-wide numbers, so
 * that an expression means the same wherever it is moved. Depends on {@code logical}.
 */
@NullMarked
package io.rangefold.planner.plan;

import org.jspecify.annotations.NullMarked;
