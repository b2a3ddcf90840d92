/**
 * Joins that emit rows: inner, outer, semi, anti, mark and cross. {@code match} finds the ranges;
 * here they are turned into pairs, filtered, padded and gathered, once for every kind. Start at
 * {@code JoinStrategy}, which lists the ways to run a join and chooses among them.
 */
@NullMarked
package io.rangefold.runtime.join;

import org.jspecify.annotations.NullMarked;
