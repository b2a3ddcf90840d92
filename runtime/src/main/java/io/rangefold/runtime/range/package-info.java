/**
 * Kernels that fold an aggregate over many ranges of ordinals without visiting each element of each
 * range. {@link io.rangefold.runtime.range.RangeFold} is the way in. Depends on {@code aggregate},
 * and knows nothing of keys or joins.
 */
@NullMarked
package io.rangefold.runtime.range;

import org.jspecify.annotations.NullMarked;
