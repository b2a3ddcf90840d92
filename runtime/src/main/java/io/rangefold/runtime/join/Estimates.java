package io.rangefold.runtime.join;

import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.tuning.Costs;
import io.rangefold.runtime.tuning.Threshold;

/**
 * What is known of a join's inputs before either has been read.
 *
 * @param rows a guess from the sizes of this execution's tables, and from samples of their filters
 * @param uniqueKeys whether a side's keys are known to be unique, if the join emits pairs
 */
public record Estimates(Sides<Long> rows, Sides<Boolean> uniqueKeys) {
  /** The side to read first and hash: the one that the planner expected, unless it was far out. */
  public Side buildSide(Side smaller, Costs costs) {
    Side other = smaller.other();
    boolean keyed = uniqueKeys.get(other) && !uniqueKeys.get(smaller);
    long percent =
        costs.get(keyed ? Threshold.SWAPPED_UNIQUE_PERCENT : Threshold.SWAPPED_SIDES_PERCENT);
    return (double) rows.get(other) < percent / 100.0 * (double) rows.get(smaller)
        ? other
        : smaller;
  }
}
