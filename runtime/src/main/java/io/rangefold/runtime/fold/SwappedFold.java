package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Source;

/**
 * Keeps the side that the plan folds, because the planner misjudged which has fewer groups. It
 * costs one more pass over the inputs.
 */
record SwappedFold() implements FoldStrategy {
  @Override
  public Source run(FoldInputs inputs) {
    return new Rerun(inputs).instead(Alternatives::swapped);
  }
}
