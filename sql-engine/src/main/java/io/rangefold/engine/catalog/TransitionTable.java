package io.rangefold.engine.catalog;

import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.Deferred;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.table.TableScan;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Set;

/**
 * Rows that one step of a statement has made, for a plan of a later step to read: those that an
 * upsert proposes, those that a CHECK tests, and those that RETURNING reports.
 */
public final class TransitionTable extends ScannableTable {
  private static final Query.Key<TableVersion> ROWS = new Query.Key<>();

  private final List<Field> fields;
  private final double rowCount;

  /** As in an {@link AddressedTable}, a field after the rows' last column is their address. */
  public TransitionTable(List<Field> fields, double rowCount) {
    this.fields = fields;
    this.rowCount = rowCount;
  }

  /** Gives these rows to the plan that is opened next, which is read before others are bound. */
  public static void bind(Query query, TableVersion rows) {
    query.bind(ROWS, rows);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double rowCount() {
    return rowCount;
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return scan(columns, hints, List.of());
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints, List<ScanFilter> filters) {
    return new Deferred(
        columns.stream().map(column -> fields.get(column).type()).toList(),
        query -> new TableScan(query.bound(ROWS), columns, hints, filters, Set.of()));
  }
}
