package io.rangefold.engine.function;

/** The functions that the compiler knows itself, because they do not simply pass NULL on. */
public enum Intrinsic implements Body {
  /** A value that a literal cannot hold. See {@link Constants}. */
  CONSTANT,
  GREATEST,
  LEAST,
  /** A condition's value, or TRUE where it raises a data error. */
  UNLESS_FAILS,
  /** The last operand, for which the others are evaluated first. See {@link Once}. */
  ONCE,
  /** The value of an operand of {@link #ONCE}, by its place. */
  STAND_IN
}
