package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * The first argument of one chosen row in which no argument is NULL: ARG_MIN, ARG_MAX and
 * ANY_VALUE. The state is that row.
 *
 * @param direction 1 to choose the greatest last argument, -1 the least, and 0 any
 */
public record Choice(List<DataType> stateTypes, int direction) implements AggregateFunction {
  @Override
  public DataType resultType() {
    return stateTypes.get(0);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new ChoiceSlots(stateTypes, direction, false, memory);
  }

  @Override
  public Accumulator newBorrowingAccumulator(Reservation memory) {
    return new ChoiceSlots(stateTypes, direction, true, memory);
  }

  @Override
  public long slotBytes() {
    return stateTypes.stream().mapToLong(ValueSlots::bytes).sum();
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    return states[0];
  }
}
