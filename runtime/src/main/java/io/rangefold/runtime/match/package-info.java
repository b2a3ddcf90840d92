/**
 * Which rows of two relations match, found without visiting the pairs. One side is clustered by its
 * equality keys and ordered by a range key, so that a row of the other matches a range of ordinals:
 * a {@link io.rangefold.runtime.match.Layer}. Conditions that one layer cannot express are a
 * disjoint union of several. What is done with the ranges is up to {@code join} and {@code fold}.
 */
@NullMarked
package io.rangefold.runtime.match;

import org.jspecify.annotations.NullMarked;
