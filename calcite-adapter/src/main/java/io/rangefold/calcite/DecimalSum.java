package io.rangefold.calcite;

import io.rangefold.runtime.aggregate.Accumulator;
import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's SUM of decimals, which has any number of digits and the greatest scale of its inputs.
 * The state is the sum so far, as {@link DecimalBytes}.
 *
 * @param orZero whether the sum of no rows is 0, and not NULL
 */
record DecimalSum(boolean orZero) implements AggregateFunction {
  /** A reference, and a BigDecimal of up to 18 digits. */
  private static final int SLOT_BYTES = 48;

  @Override
  public DataType resultType() {
    return Encoding.DECIMAL.type;
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(resultType());
  }

  @Override
  public long slotBytes() {
    return SLOT_BYTES;
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new Slots(memory);
  }

  /** Calcite starts at a zero whose scale is 0, so no sum has a negative scale. */
  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    return column(
        count,
        row -> {
          BigDecimal sum = read(states[0], row);
          return sum != null || orZero ? plus(BigDecimal.ZERO, sum) : null;
        });
  }

  private static @Nullable BigDecimal plus(@Nullable BigDecimal one, @Nullable BigDecimal two) {
    return one == null ? two : two == null ? one : one.add(two);
  }

  private static @Nullable BigDecimal read(Column column, int row) {
    return column.isNull(row) ? null : DecimalBytes.read(Encoding.bytes(column, row));
  }

  private static Column column(int count, IntFunction<@Nullable BigDecimal> values) {
    ColumnBuilder column = new ColumnBuilder(Encoding.DECIMAL.type.layout(), count);
    for (int row = 0; row < count; row++) {
      BigDecimal value = values.apply(row);
      if (value == null) {
        column.addNull();
      } else {
        DecimalBytes.write(value, column);
      }
    }
    return column.build();
  }

  private static final class Slots implements Accumulator {
    private final Reservation memory;
    private @Nullable BigDecimal[] sums = {};

    Slots(Reservation memory) {
      this.memory = memory;
    }

    @Override
    public void reserve(int slots) {
      if (slots > sums.length) {
        int capacity = Math.max(slots, 2 * sums.length);
        memory.grow((long) (capacity - sums.length) * SLOT_BYTES);
        sums = Arrays.copyOf(sums, capacity);
      }
    }

    @Override
    public void clear(int from, int to) {
      Arrays.fill(sums, from, to, null);
    }

    @Override
    public void add(int[] slots, Column[] arguments, int count) {
      for (int i = 0; i < count; i++) {
        sums[slots[i]] = plus(sums[slots[i]], read(arguments[0], i));
      }
    }

    @Override
    public void merge(int[] slots, Column[] states, int count) {
      add(slots, states, count);
    }

    @Override
    public void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
      for (int i = 0; i < count; i++) {
        sums[slots[i]] = plus(sums[slots[i]], ((Slots) source).sums[sourceSlots[i]]);
      }
    }

    @Override
    public Column[] states(int from, int count, BatchBuffer buffer) {
      return new Column[] {column(count, row -> sums[from + row])};
    }
  }
}
