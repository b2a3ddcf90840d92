package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * The value of a scalar subquery: NULL for no row, and an error for several. The state is {@code
 * [any value, BIGINT rows]}.
 */
record SingleValue(DataType resultType) implements AggregateFunction {
  @Override
  public List<DataType> stateTypes() {
    return List.of(resultType, DataType.BIGINT);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new ValueAndRows(
        new ChoiceSlots(List.of(resultType), 0, memory), new Count().newAccumulator(memory));
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] rows = states[1].words();
    for (int i = 0; i < count; i++) {
      if (rows[i] > 1) {
        throw new RangefoldException(
            ErrorCode.MORE_THAN_ONE_ROW, "A subquery used as a value returned more than one row");
      }
    }
    return states[0];
  }

  private record ValueAndRows(Accumulator value, Accumulator rows) implements Accumulator {
    private static final Column[] NO_COLUMNS = {};

    @Override
    public void reserve(int slots) {
      value.reserve(slots);
      rows.reserve(slots);
    }

    @Override
    public void clear(int from, int to) {
      value.clear(from, to);
      rows.clear(from, to);
    }

    @Override
    public void add(int[] slots, Column[] arguments, int count) {
      value.add(slots, arguments, count);
      rows.add(slots, NO_COLUMNS, count);
    }

    @Override
    public void addAll(int slot, Column[] arguments, int count) {
      add(Slots.repeated(slot, count), arguments, count);
    }

    @Override
    public void merge(int[] slots, Column[] states, int count) {
      value.merge(slots, new Column[] {states[0]}, count);
      rows.merge(slots, new Column[] {states[1]}, count);
    }

    @Override
    public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
      ValueAndRows other = (ValueAndRows) source;
      value.combine(slots, other.value, sourceSlots, count);
      rows.combine(slots, other.rows, sourceSlots, count);
    }

    @Override
    public Column[] states(int from, int count, BatchBuffer buffer) {
      Column counts = buffer.column(1).slice(rows.states(from, count, buffer)[0], 0, count);
      return new Column[] {value.states(from, count, buffer)[0], counts};
    }
  }
}
