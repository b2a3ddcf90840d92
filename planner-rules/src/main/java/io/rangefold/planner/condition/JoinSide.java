package io.rangefold.planner.condition;

/** One of a join's two inputs. */
public enum JoinSide {
  LEFT,
  RIGHT;

  public JoinSide other() {
    return this == LEFT ? RIGHT : LEFT;
  }
}
