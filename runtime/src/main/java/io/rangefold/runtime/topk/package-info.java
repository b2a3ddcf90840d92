/**
 * The top-k join, which keeps the first k matches of each left row without visiting the others.
 * Start at {@code TopKJoinOperator}. It holds its inputs as {@code join} does, and {@code match}
 * finds the ranges. A {@code Selection} picks the first matches in one layer, and {@code
 * MergedPicks} merges the picks of several.
 */
@NullMarked
package io.rangefold.runtime.topk;

import org.jspecify.annotations.NullMarked;
