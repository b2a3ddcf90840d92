/**
 * Orders joins by cost. Depends on {@code plan}, {@code estimate}, {@code rewrite} and {@code
 * convert}.
 */
@NullMarked
package io.rangefold.planner.order;

import org.jspecify.annotations.NullMarked;
