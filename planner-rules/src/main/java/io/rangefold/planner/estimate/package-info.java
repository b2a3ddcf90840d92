/** Guesses row counts from the tables' statistics. Depends on {@code plan} and {@code logical}. */
@NullMarked
package io.rangefold.planner.estimate;

import org.jspecify.annotations.NullMarked;
