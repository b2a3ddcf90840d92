/**
 * The two ways in: {@link io.rangefold.planner.LogicalRules} removes subqueries and orders joins,
 * and {@link io.rangefold.planner.JoinRules} makes the joins physical. Depends only on Calcite.
 */
@NullMarked
package io.rangefold.planner;

import org.jspecify.annotations.NullMarked;
