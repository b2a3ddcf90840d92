package io.rangefold.engine.catalog;

import io.rangefold.engine.type.Types;
import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.planner.logical.TableStatistics;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.table.FilteredScan;
import io.rangefold.runtime.table.ScanFilter;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Anything that a query can read: a stored table, a file, a series or an application's data. */
public abstract class ScannableTable extends AbstractTable implements TableStatistics {
  public abstract List<Field> fields();

  /**
   * Reads the given columns, in the given order; there may be none. Called at each execution.
   *
   * @param hints bounds that the caller tests again, so a table is free to ignore them
   */
  public abstract Operator scan(List<Integer> columns, List<ColumnBound> hints);

  /**
   * Reads only the rows that pass the filters. A table that can test them before it decodes the
   * other columns overrides this.
   */
  public Operator scan(List<Integer> columns, List<ColumnBound> hints, List<ScanFilter> filters) {
    if (filters.isEmpty()) {
      return scan(columns, hints);
    }
    List<Integer> read = ScanFilter.columnsRead(columns, filters);
    return new FilteredScan(scan(read, hints), read, columns, filters);
  }

  /**
   * As a scan with filters, for a table that has {@link #partitionColumns} or {@link
   * #takesExtractions}.
   *
   * @param partitionFilters the list that {@link #expectScan} was given. The filters imply them.
   * @param extractions further columns, which are numbered on from the {@link #paths}
   */
  public Operator scan(
      List<Integer> columns,
      List<ColumnBound> hints,
      List<ScanFilter> filters,
      List<ScanFilter> partitionFilters,
      List<Extraction> extractions) {
    return scan(columns, hints, filters);
  }

  /** The columns whose values are known for whole parts of the table before those are opened. */
  public Set<Integer> partitionColumns() {
    return Set.of();
  }

  /** Called for each scan while planning, with its conditions on the partition columns alone. */
  public void expectScan(List<ScanFilter> partitionFilters) {}

  /** Called when an execution's parameters are bound, before any of its operators is opened. */
  public void prepare(Query query) {}

  /** Whether another database gives the rows, so that its hints should list the values of an IN. */
  public boolean isRemote() {
    return false;
  }

  /** The query that a scan would send to another database, if it sends one. */
  public @Nullable String remoteSql(List<Integer> columns, List<ColumnBound> hints) {
    return null;
  }

  /** Whether a scan takes any of the {@link #paths} as a column, and not only the fields. */
  public boolean readsFields() {
    return false;
  }

  /** Whether a scan gains by being given the {@link Extraction}s that a query makes. */
  public boolean takesExtractions() {
    return false;
  }

  public List<ColumnPath> paths() {
    return ColumnPath.of(fields());
  }

  @Override
  public final List<Integer> fieldColumns(int column) {
    return readsFields() ? paths().get(column).children() : List.of();
  }

  @Override
  public ColumnStatistics column(int index) {
    return ColumnStatistics.UNKNOWN;
  }

  @Override
  public List<ImmutableBitSet> keys() {
    return List.of();
  }

  @Override
  public final RelDataType getRowType(RelDataTypeFactory factory) {
    return Types.rowType(
        factory, readsFields() ? paths().stream().map(ColumnPath::field).toList() : fields());
  }

  @Override
  public final Statistic getStatistic() {
    return Statistics.of(rowCount(), keys());
  }
}
