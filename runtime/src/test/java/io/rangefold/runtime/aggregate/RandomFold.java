package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.MemoryPool;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Folds values by a random mixture of all the ways in which an accumulator takes them. */
final class RandomFold {
  private static final int SLOTS = 5;

  private final SplittableRandom random;

  RandomFold(long seed) {
    random = new SplittableRandom(seed);
  }

  /** The result for one list of values for each argument. */
  Object result(AggregateFunction function, List<DataType> types, List<?>... arguments) {
    return finish(function, state(function, types, arguments));
  }

  static Object finish(AggregateFunction function, Column[] state) {
    return Values.get(function.resultType(), function.finish(state, 1, new ColumnBuffer(1)), 0);
  }

  Column[] state(AggregateFunction function, List<DataType> types, List<?>... arguments) {
    try (Reservation memory = new Reservation(MemoryPool.SHARED)) {
      Accumulator accumulator = function.newAccumulator(memory);
      accumulator.reserve(SLOTS);
      RowStates rowStates = new RowStates(function, memory);
      int rows = arguments[0].size();
      for (int from = 0, count; from < rows; from += count) {
        count = random.nextInt(1, Math.min(Batch.MAX_ROWS, rows - from) + 1);
        Column[] columns = new Column[types.size()];
        for (int i = 0; i < columns.length; i++) {
          columns[i] = column(types.get(i), arguments[i].subList(from, from + count));
        }
        int[] slots = random.ints(count, 0, SLOTS).toArray();
        switch (random.nextInt(3)) {
          case 0 -> accumulator.add(slots, columns, count);
          case 1 -> accumulator.addAll(slots[0], columns, count);
          default -> accumulator.merge(slots, rowStates.of(columns, count), count);
        }
      }
      return total(function, accumulator, memory);
    }
  }

  static Column column(DataType type, List<?> values) {
    ColumnBuilder builder = new ColumnBuilder(type.layout(), values.size());
    values.forEach(value -> Values.add(type, builder, value));
    return builder.build();
  }

  private Column[] total(AggregateFunction function, Accumulator slots, Reservation memory) {
    BatchBuffer buffer = new BatchBuffer(function.stateTypes().size());
    if (random.nextBoolean()) {
      int[] previous = IntStream.range(0, SLOTS - 1).toArray();
      slots.combine(IntStream.range(1, SLOTS).toArray(), slots, previous, SLOTS - 1);
      return slots.states(SLOTS - 1, 1, buffer);
    }
    Accumulator total = function.newAccumulator(memory);
    total.reserve(1);
    total.merge(new int[SLOTS], slots.states(0, SLOTS, buffer), SLOTS);
    Column[] nulls =
        function.stateTypes().stream()
            .map(type -> Column.ofNulls(type.layout(), 1))
            .toArray(Column[]::new);
    total.merge(new int[1], nulls, 1);
    return total.states(0, 1, buffer);
  }
}
