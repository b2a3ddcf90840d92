package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.PowerSlots.ERROR;
import static io.rangefold.runtime.aggregate.PowerSlots.NEGATIVE;
import static io.rangefold.runtime.aggregate.PowerSlots.POSITIVE;
import static io.rangefold.runtime.aggregate.PowerSlots.REFERENCE;
import static io.rangefold.runtime.aggregate.PowerSlots.SUM;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * The sum of {@code weight * 2^(key * rate)}, from which exponential decay is folded. A weight is a
 * moderate DOUBLE, a key is any number, and {@code key * rate} must be within 2^62.
 *
 * <p>The state is {@code [BIGINT count, BIGINT reference, DOUBLE sum, DOUBLE error, DOUBLE
 * positive, DOUBLE negative]}, and stands for {@code (sum + error) * 2^reference}. So it neither
 * overflows nor underflows, however far apart the keys are. The last two are the greatest exponent,
 * less the reference, among the weights of either sign; a zero has both signs. They tell whether
 * some input's own power would have overflowed, or every one have underflowed.
 */
public record SumOfPowers(DataType keyType) implements AggregateFunction {
  /** A power of two is infinite from this exponent on, and zero up to the other. */
  private static final int OVERFLOW = Double.MAX_EXPONENT + 1;

  private static final int UNDERFLOW = -1075;

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    DataType real = DataType.DOUBLE;
    return List.of(DataType.BIGINT, DataType.BIGINT, real, real, real, real);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new PowerSlots(keyType, memory);
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] target = buffer.words();
    for (int i = 0; i < count; i++) {
      target[i] =
          doubleToRawLongBits(PowerSlots.scale(total(states, i), states[REFERENCE].words()[i]));
    }
    return Column.ofWords(target, Results.nullBelow(1, states[0].words(), count, buffer));
  }

  /**
   * Multiplies each state by one more term, and gives the states of a {@link DoubleSum}.
   *
   * @param terms a weight, a key of the given type and a rate; where one is NULL the state is empty
   */
  public static Column[] times(
      Column[] states, DataType keyType, Column[] terms, int count, BatchBuffer buffer) {
    long[] counts = buffer.column(0).words();
    long[] sums = buffer.column(DoubleSlots.SUM).words();
    long[] errors = buffer.column(DoubleSlots.ERROR).words();
    long[] excesses = buffer.column(DoubleSlots.EXCESS).words();
    boolean[] nulls = Count.anyNull(terms, count);
    Exponent own = new Exponent(keyType, terms[1], terms[2]);
    for (int i = 0; i < count; i++) {
      counts[i] = nulls != null && nulls[i] ? 0 : states[0].words()[i];
      sums[i] = 0;
      errors[i] = 0;
      excesses[i] = 0;
      if (counts[i] != 0) {
        own.read(i);
        multiply(states, i, get(terms[0], i), own, sums, excesses);
      }
    }
    return DoubleSum.states(Column.ofWords(counts, null), buffer);
  }

  private static void multiply(
      Column[] states, int row, double weight, Exponent own, long[] sums, long[] excesses) {
    long exponent = states[REFERENCE].words()[row] + own.whole();
    double positive = get(states[POSITIVE], row) + (double) exponent + own.rest();
    double negative = get(states[NEGATIVE], row) + (double) exponent + own.rest();
    if (positive >= OVERFLOW || negative >= OVERFLOW) {
      double infinity =
          (positive >= OVERFLOW ? Double.POSITIVE_INFINITY : 0)
              - (negative >= OVERFLOW ? Double.POSITIVE_INFINITY : 0);
      excesses[row] = doubleToRawLongBits(infinity * weight);
    } else if (positive > UNDERFLOW || negative > UNDERFLOW) {
      double digits = total(states, row) * own.powerOfRest() * weight;
      double sum = PowerSlots.scale(digits, exponent);
      if (Double.isFinite(sum)) {
        sums[row] = doubleToRawLongBits(sum);
      } else {
        excesses[row] =
            doubleToRawLongBits(PowerSlots.scale(digits, exponent - DoubleSlots.EXCESS_EXPONENT));
      }
    }
  }

  private static double total(Column[] states, int row) {
    return get(states[SUM], row) + get(states[ERROR], row);
  }

  private static double get(Column column, int row) {
    return longBitsToDouble(column.words()[row]);
  }
}
