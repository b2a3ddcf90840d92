package io.rangefold.engine.function;

import io.rangefold.planner.plan.ScalarTrait;
import org.jspecify.annotations.Nullable;

/** What a {@link ScalarOperator} computes. */
public sealed interface Body permits Routine, Intrinsic, Lambda, UserFunction {
  /** Whether equal operands give equal results within one execution. */
  boolean isDeterministic();

  /** What the planner may assume that it computes. */
  @Nullable ScalarTrait trait();
}
