/**
 * Turns the queries that rank the pairs of a join, and keep the first, into top-k joins. Depends on
 * {@code plan}, {@code logical} and {@code estimate}.
 */
@NullMarked
package io.rangefold.planner.rank;

import org.jspecify.annotations.NullMarked;
