package io.rangefold.runtime.fold;

import io.rangefold.runtime.exec.Source;

/** Does not fold, but joins the inputs and aggregates the pairs. O(the join + pairs). */
record VisitPairs() implements FoldStrategy {
  @Override
  public Source run(FoldInputs inputs) {
    return new Rerun(inputs).instead(Alternatives::pairs);
  }
}
