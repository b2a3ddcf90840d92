package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;

/** Makes the states of groups that have one row each. For one thread. */
public final class RowStates {
  private final Accumulator accumulator;
  private final BatchBuffer buffer;

  public RowStates(AggregateFunction function, Reservation memory) {
    accumulator = function.newBorrowingAccumulator(memory);
    buffer = new BatchBuffer(function.stateTypes().size());
  }

  /** One state for each of at most a batch of rows. Valid until the next call. */
  public Column[] of(Column[] arguments, int count) {
    accumulator.reserve(count);
    accumulator.clear(0, count);
    accumulator.add(RowLists.ASCENDING, arguments, count);
    return accumulator.states(0, count, buffer);
  }
}
