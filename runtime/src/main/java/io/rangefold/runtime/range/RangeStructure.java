package io.rangefold.runtime.range;

/** A structure that is built once, and then folds any ranges among the ordinals that it holds. */
interface RangeStructure {
  /** The states of the ranges, numbered as they are. */
  Folded over(Ranges ranges);
}
