package io.rangefold.planner.plan;

/** A valid query that the optimiser cannot turn into joins. The message is meant for its author. */
public final class UnsupportedPlanException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnsupportedPlanException(String message) {
    super(message);
  }
}
