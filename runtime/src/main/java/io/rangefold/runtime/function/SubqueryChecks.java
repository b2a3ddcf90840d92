package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;

/** Checks that the planner adds to subqueries. SQL cannot name them. */
public final class SubqueryChecks {
  private SubqueryChecks() {}

  /** Not deterministic, so that no rule tests it on rows for which the subquery is not asked. */
  @Scalar(deterministic = false)
  public static boolean singleRow(long count) {
    if (count > 1) {
      throw new RangefoldException(
          ErrorCode.MORE_THAN_ONE_ROW,
          "A subquery used as a value returned more than one row; add an aggregate or LIMIT 1");
    }
    return true;
  }

  /**
   * Marks the guard of a subquery. Not deterministic, so that no rule moves it into the subquery.
   */
  @Scalar(deterministic = false)
  public static boolean reached(boolean guard) {
    return guard;
  }
}
