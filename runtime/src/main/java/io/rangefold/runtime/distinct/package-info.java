/**
 * Aggregates with DISTINCT over the ranges of a join or the frames of a window. {@link
 * io.rangefold.runtime.distinct.DistinctAggregation} is the way in. Depends on {@code range} and
 * {@code match}.
 */
@NullMarked
package io.rangefold.runtime.distinct;

import org.jspecify.annotations.NullMarked;
