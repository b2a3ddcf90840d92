package io.rangefold.runtime.join;

import io.rangefold.runtime.match.Match;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One of the alternatives of a join's condition, which no pair satisfies two of.
 *
 * @param residual what a pair must pass besides the match
 * @param recheck the match's dimensions and the residual together, for pairs that were found by
 *     their equalities alone; null if there is neither, or if the join is top-k
 */
public record Branch(Match match, @Nullable Residual residual, @Nullable Residual recheck)
    implements Serializable {}
