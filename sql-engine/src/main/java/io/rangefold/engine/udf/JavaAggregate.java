package io.rangefold.engine.udf;

import io.rangefold.engine.mapping.Converter;
import io.rangefold.engine.udf.Reducer.Failure;
import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Conversions;
import io.rangefold.runtime.value.Values;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An application's aggregate, bound to the types of a call. The state is {@code [BOOLEAN has rows,
 * VARCHAR failure]}, followed by the columns of the {@link StateCodec}. Only the process that
 * registered the aggregate has its code, so this function cannot be serialised, but its states can.
 */
record JavaAggregate<A>(
    Reducer<A, ?> reducer,
    JavaArguments<A> arguments,
    List<DataType> argumentTypes,
    Converter resultConverter,
    DataType resultType,
    ZoneId zone)
    implements AggregateFunction {
  private static final int HAS_ROWS = 0;
  private static final int FAILURE = 1;
  private static final int FIRST_FIELD = 2;

  @Override
  public List<DataType> stateTypes() {
    return Stream.concat(
            Stream.of(DataType.BOOLEAN, DataType.VARCHAR), reducer.codec().types().stream())
        .toList();
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new ObjectSlots(this, memory);
  }

  /** Failures are rare and short, so no room is planned for them. */
  @Override
  public boolean holdsText() {
    return reducer.codec().variesInSize();
  }

  @Override
  public long slotBytes() {
    return Long.BYTES + reducer.emptyBytes();
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    ColumnBuilder results = new ColumnBuilder(resultType.layout(), count);
    for (int row = 0; row < count; row++) {
      Object state = read(states, row);
      Values.add(resultType, results, state == null ? null : reducer.finish(state, this::toSql));
    }
    return results.build();
  }

  private @Nullable Object toSql(@Nullable Object result) {
    return Conversions.convert(resultConverter.convert(result), resultType, zone);
  }

  /** The state after one more row. A row with a NULL leaves it as it is. */
  @Nullable Object add(@Nullable Object state, Column[] columns, int row) {
    for (Column column : columns) {
      if (column.isNull(row)) {
        return state;
      }
    }
    return reducer.add(state, () -> arguments.read(argumentTypes, columns, row));
  }

  /** A new object for one state, or null for that of no rows. */
  @Nullable Object read(Column[] states, int row) {
    if (states[HAS_ROWS].words()[row] == 0) {
      return null;
    }
    return Values.get(DataType.VARCHAR, states[FAILURE], row) instanceof String message
        ? new Failure(message)
        : reducer.codec().read(states, FIRST_FIELD, row);
  }

  Column[] write(@Nullable Object[] states, int from, int count) {
    ColumnBuilder[] columns =
        stateTypes().stream()
            .map(type -> new ColumnBuilder(type.layout(), count))
            .toArray(ColumnBuilder[]::new);
    for (int slot = from; slot < from + count; slot++) {
      Object state = states[slot];
      String failure = state instanceof Failure failed ? failed.message() : null;
      columns[HAS_ROWS].addWord(state == null ? 0 : 1);
      Values.add(DataType.VARCHAR, columns[FAILURE], failure);
      reducer.codec().write(failure == null ? state : null, columns, FIRST_FIELD);
    }
    return Arrays.stream(columns).map(ColumnBuilder::build).toArray(Column[]::new);
  }
}
