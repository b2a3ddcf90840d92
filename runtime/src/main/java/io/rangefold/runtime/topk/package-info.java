/**
 * Kernels that pick the first k matches of each left row out of a layer's ranges, without visiting
 * the others. {@link io.rangefold.runtime.topk.Selection} is the way in. They work on positions in
 * one layer; {@code join} fetches the rows, and merges the picks of several layers.
 */
@NullMarked
package io.rangefold.runtime.topk;

import org.jspecify.annotations.NullMarked;
