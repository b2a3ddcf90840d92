/**
 * Turns subqueries into joins, and joins with a correlated input into ordinary ones. Depends on
 * {@code plan}, {@code logical}, {@code condition}, {@code rewrite} and {@code estimate}.
 */
@NullMarked
package io.rangefold.planner.subquery;

import org.jspecify.annotations.NullMarked;
