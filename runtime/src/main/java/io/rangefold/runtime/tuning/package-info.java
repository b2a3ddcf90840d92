/**
 * The sizes at which the runtime changes its method, and the means by which tests shrink them.
 * Depends on nothing.
 */
@NullMarked
package io.rangefold.runtime.tuning;

import org.jspecify.annotations.NullMarked;
