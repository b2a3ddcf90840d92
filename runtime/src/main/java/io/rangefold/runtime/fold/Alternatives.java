package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.match.Sides;

/** Other ways to the result of a {@link FoldPlan}, over inputs that its operator has read. */
public interface Alternatives {
  /** Visits the pairs. */
  Operator pairs(Sides<Operator> inputs);

  /** Visits the pairs, but no unmatched row, and gives each group's keys and unfinished states. */
  Operator pairStates(Sides<Operator> inputs);

  boolean canSwapSides();

  /** Folds the side that the plan keeps. */
  Operator swapped(Sides<Operator> inputs);

  boolean canSplit();

  /** Folds only the quantiles and DISTINCT aggregates, and gives NULL for the others. */
  Operator holistic(Sides<Operator> inputs);

  /** Folds only the other aggregates, and gives NULL for those. */
  Operator merging(Sides<Operator> inputs);
}
