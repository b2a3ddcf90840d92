package io.rangefold.planner.estimate;

import io.rangefold.planner.logical.ColumnStatistics;

/**
 * The values that a column draws from. A filter on another column thins the rows but not this
 * domain, which is what makes a foreign key's join come out in proportion.
 *
 * @param min NaN if unknown, as is {@code max}
 * @param sourceRows the rows of the table that the column comes from
 */
public record ColumnEstimate(
    double distinct, double nullShare, double min, double max, double sourceRows) {
  private static final double DEFAULT_NULL_SHARE = 0.05;

  static ColumnEstimate unknown(double rows) {
    return of(ColumnStatistics.UNKNOWN, rows);
  }

  static ColumnEstimate of(ColumnStatistics statistics, double rows) {
    return new ColumnEstimate(
        Math.max(1, Double.isNaN(statistics.distinct()) ? rows : statistics.distinct()),
        Double.isNaN(statistics.nullShare()) ? DEFAULT_NULL_SHARE : statistics.nullShare(),
        statistics.min(),
        statistics.max(),
        rows);
  }

  ColumnEstimate withDistinct(double values) {
    return new ColumnEstimate(Math.max(1, values), nullShare, min, max, sourceRows);
  }
}
