package io.rangefold.engine.function;

/** What a {@link ScalarOperator} computes. */
public sealed interface Body permits Routine, Intrinsic, UserFunction {}
