/**
 * Orders joins by cost, and makes the other choices that depend on sizes. Depends on {@code plan},
 * {@code estimate}, {@code rewrite} and {@code convert}.
 */
@NullMarked
package io.rangefold.planner.order;

import org.jspecify.annotations.NullMarked;
