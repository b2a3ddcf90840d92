/**
 * Rewrites that pay whatever the data: filters move down, and unused work goes. Depends on {@code
 * plan}.
 */
@NullMarked
package io.rangefold.planner.rewrite;

import org.jspecify.annotations.NullMarked;
