package io.rangefold.planner.logical;

import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What the planner may ask of a table, which it finds by {@code RelOptTable.unwrap}. Plans outlive
 * the data, so counts and ranges only steer costs; keys may change the shape of a plan.
 */
public interface TableStatistics {
  double rowCount();

  ColumnStatistics column(int index);

  /** The sets of NOT NULL columns that an enforced constraint makes unique. */
  List<ImmutableBitSet> keys();

  /**
   * The columns of a scan that hold the fields of a STRUCT column, in their order; none if the
   * table cannot read them on their own. Each is NULL wherever the STRUCT is.
   */
  default List<Integer> fieldColumns(int column) {
    return List.of();
  }

  /** Whether a query may scan the table more than once, as it may not a stream. */
  default boolean isRepeatable() {
    return true;
  }
}
