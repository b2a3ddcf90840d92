package io.rangefold.planner.logical;

/**
 * Estimates for one column; each is NaN where it is not known. Bounds are a number's value, a
 * date's days or a timestamp's microseconds since 1970.
 *
 * @param distinct how many different values there are
 * @param nullShare the share of rows that are NULL, from 0 to 1
 */
public record ColumnStatistics(double distinct, double nullShare, double min, double max) {
  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
}
