package io.rangefold.planner.fold;

/** Ends an attempt to fold. The message names the part of the query that needs each pair. */
final class NotFoldable extends Exception {
  private static final long serialVersionUID = 1;

  NotFoldable(String reason) {
    super(reason, null, false, false);
  }
}
