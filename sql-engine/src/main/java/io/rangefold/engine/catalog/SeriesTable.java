package io.rangefold.engine.catalog;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.expand.Expand;
import io.rangefold.runtime.expand.Generator;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.flow.Series;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.value.Progression;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A series whose arguments are constants, so that its size and range are known when it is planned.
 * It has one column, and its terms are all different.
 */
public final class SeriesTable extends ScannableTable {
  private final DataType type;
  private final boolean inclusive;
  private final ConstantRows arguments;
  private final long start;
  private final long stop;
  private final long spacing;
  private final long count;

  /**
   * Counts the terms.
   *
   * @param arguments one row of the start, the stop and the step, as a {@link Progression} takes
   *     them; none is NULL or inexact
   */
  public SeriesTable(
      ConstantRows arguments, boolean inclusive, ZoneId zone, Runnable checkCancelled) {
    this.arguments = arguments;
    this.inclusive = inclusive;
    type = arguments.types().get(0);
    start = arguments.rows().column(0).words()[0];
    stop = arguments.rows().column(1).words()[0];
    Column step = arguments.rows().column(2);
    Progression terms = new Progression(type, inclusive, zone, checkCancelled);
    count = terms.begin(start, stop, step.high(0), step.words()[0]);
    spacing = terms.spacing();
  }

  @Override
  public List<Field> fields() {
    return List.of(new Field(Progression.name(inclusive), type, false));
  }

  @Override
  public double rowCount() {
    return (double) count;
  }

  @Override
  public ColumnStatistics column(int index) {
    double unit = Math.pow(10, type.scale());
    return new ColumnStatistics(
        rowCount(), 0, Math.min(start, stop) / unit, Math.max(start, stop) / unit);
  }

  @Override
  public List<ImmutableBitSet> keys() {
    return List.of(ImmutableBitSet.of(0));
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    if (spacing != 0) {
      return new Series(Collections.nCopies(columns.size(), type), start, spacing, count);
    }
    return new Expand(
        arguments,
        List.of(new Generator.Terms(type, inclusive, 0, 1, 2)),
        /* padded= */ false,
        Collections.nCopies(columns.size(), new Expand.Generated(0, List.of())));
  }
}
