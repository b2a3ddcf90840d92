package io.rangefold.engine.function;

import io.rangefold.planner.plan.ScalarTrait;
import org.jspecify.annotations.Nullable;

/** The functions that the compiler knows itself, because they do not simply pass NULL on. */
public enum Intrinsic implements Body {
  /** A value that a literal cannot hold. See {@link Constants}. */
  CONSTANT,
  GREATEST,
  LEAST,

  /** The LIST or STRUCT of its operands. */
  PACK,
  /** The field of a STRUCT whose place from 0 is the second operand, a literal. */
  FIELD,
  /** The part with which some encoded parts begin, or NULL if there are none. */
  FIRST_PART,
  /** The last operand, for which the others are evaluated first. See {@link Once}. */
  ONCE,
  /** The value of an operand of {@link #ONCE}, by its place. */
  STAND_IN;

  @Override
  public boolean isDeterministic() {
    return this != STAND_IN;
  }

  @Override
  public @Nullable ScalarTrait trait() {
    return switch (this) {
      case CONSTANT, PACK, FIRST_PART -> null;
      case FIELD -> ScalarTrait.FIELD;
      case GREATEST -> ScalarTrait.GREATEST;
      case LEAST -> ScalarTrait.LEAST;

      case ONCE -> ScalarTrait.ONCE;
      case STAND_IN -> ScalarTrait.STAND_IN;
    };
  }
}
