package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.aggregate.CompositeSlots.Part;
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
    return new CompositeSlots(
        List.of(
            new Part(Aggregates.anyValue(resultType), (arguments, count) -> arguments),
            new Part(new Count(), (arguments, count) -> new Column[0])),
        memory);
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
}
