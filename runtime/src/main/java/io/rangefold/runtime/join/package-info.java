/**
 * Joins that emit rows: inner, outer, semi, anti, mark, cross and top-k. {@code match} finds the
 * ranges; here they are turned into pairs, filtered, padded and gathered, once for every kind.
 * Start at {@code JoinStrategy}, which lists the ways to run a join and chooses among them. A top-k
 * join starts at {@code TopKJoinOperator}.
 */
@NullMarked
package io.rangefold.runtime.join;

import org.jspecify.annotations.NullMarked;
