package io.rangefold.runtime.match;

/** One of a join's two inputs. */
public enum Side {
  LEFT,
  RIGHT;

  public Side other() {
    return this == LEFT ? RIGHT : LEFT;
  }
}
