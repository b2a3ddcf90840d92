package io.rangefold.runtime.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hint to a scan: rows whose value is NULL or lies outside the bounds <em>may</em> be skipped.
 * Both bounds are inclusive, are boxed values of the column's own type, and follow SQL's order, in
 * which NaN lies above infinity.
 *
 * @param column the column's place in the table, whether or not the scan returns it
 * @param lower null if there is no lower bound
 * @param upper null if there is no upper bound
 * @param values if there are any, rows with any other value may be skipped too
 */
public record ColumnBound(
    int column, @Nullable Object lower, @Nullable Object upper, List<Object> values) {
  public ColumnBound(int column, @Nullable Object lower, @Nullable Object upper) {
    this(column, lower, upper, List.of());
  }
}
