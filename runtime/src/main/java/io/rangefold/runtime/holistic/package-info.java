/**
 * Aggregates whose partial results do not merge, because they need all of their values or need them
 * in order. Each is defined once, for GROUP BY and window frames. Depends on {@code aggregate} and
 * {@code sort}.
 */
@NullMarked
package io.rangefold.runtime.holistic;

import org.jspecify.annotations.NullMarked;
