package io.rangefold.planner.estimate;

import io.rangefold.planner.logical.ColumnStatistics;

/**
 * The values that a column draws from. A filter on another column thins the rows but not this
 * domain, which is what makes a foreign key's join come out in proportion.
 *
 * @param counted whether {@code distinct} comes from statistics, and is not just an upper bound
 * @param min NaN if unknown, as is {@code max}
 * @param sourceRows the rows of the table that the column comes from
 */
public record ColumnEstimate(
    double distinct, boolean counted, double nullShare, double min, double max, double sourceRows) {
  private static final double DEFAULT_NULL_SHARE = 0.05;
  private static final double DEFAULT_VALUE_SHARE = 0.05;

  static ColumnEstimate unknown(double rows) {
    return of(ColumnStatistics.UNKNOWN, rows);
  }

  static ColumnEstimate of(ColumnStatistics statistics, double rows) {
    return new ColumnEstimate(
        Math.max(1, Double.isNaN(statistics.distinct()) ? rows : statistics.distinct()),
        !Double.isNaN(statistics.distinct()),
        Double.isNaN(statistics.nullShare()) ? DEFAULT_NULL_SHARE : statistics.nullShare(),
        statistics.min(),
        statistics.max(),
        rows);
  }

  ColumnEstimate withDistinct(double values) {
    return new ColumnEstimate(Math.max(1, values), counted, nullShare, min, max, sourceRows);
  }

  /** The share of rows that have a given value. */
  double valueShare() {
    return counted ? 1 / distinct : Math.max(DEFAULT_VALUE_SHARE, 1 / distinct);
  }

  /**
   * The values from which this column and one that is joined to it both draw. Without a count, the
   * larger is taken for a foreign key to the smaller.
   */
  double sharedDomain(ColumnEstimate other) {
    if (distinct < other.distinct) {
      return other.sharedDomain(this);
    }
    return counted ? distinct : other.distinct;
  }
}
