package io.rangefold.engine.optimize;

import io.rangefold.runtime.exec.Cancellation;
import org.apache.calcite.rel.RelNode;

/** Turns a validated query into the tree that is executed. */
public record Optimizer(boolean rangeRules, Cancellation cancellation) {
  public RelNode optimize(RelNode query) {
    cancellation.check();
    return query;
  }
}
