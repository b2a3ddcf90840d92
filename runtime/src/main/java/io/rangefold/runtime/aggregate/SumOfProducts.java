package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.DoubleSlots.roundingError;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * The sum of {@code weight * value}, of a moderate DOUBLE and any number, for a {@link
 * LinearCombination} in which most of it cancels. No product is rounded, and a decimal counts
 * without its point. The state is {@code [BIGINT count]} and the three doubles of {@link Triples}.
 */
public record SumOfProducts(DataType valueType) implements AggregateFunction {
  private static final int WIDTH = 4;
  private static final int HIGH = 1;
  private static final int MIDDLE = 2;
  private static final int LOW = 3;

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(DataType.BIGINT, DataType.DOUBLE, DataType.DOUBLE, DataType.DOUBLE);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new LiftingSlots(WIDTH, memory) {
      @Override
      void lift(Column[] arguments, int count, long[] slots) {
        long[] weights = arguments[0].words();
        for (double[] values : new Expansions().add(valueType, arguments[1], count).components()) {
          for (int i = 0; i < count; i++) {
            double weight = longBitsToDouble(weights[i]);
            double product = weight * values[i];
            addTo(slots, i * WIDTH, product, Math.fma(weight, values[i], -product), 0);
          }
        }
        for (int i = 0; i < count; i++) {
          slots[i * WIDTH] = 1;
        }
      }

      @Override
      void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
        long[] words = words();
        for (int i = 0; i < count; i++) {
          int from = sourceSlots[i] * WIDTH;
          words[slots[i] * WIDTH] += source[from];
          addTo(
              words,
              slots[i] * WIDTH,
              longBitsToDouble(source[from + HIGH]),
              longBitsToDouble(source[from + MIDDLE]),
              longBitsToDouble(source[from + LOW]));
        }
      }
    };
  }

  /** The errors are passed up again at each step, or else a long sum's would grow. */
  private static void addTo(long[] words, int at, double high, double middle, double low) {
    double ownHigh = longBitsToDouble(words[at + HIGH]);
    double ownMiddle = longBitsToDouble(words[at + MIDDLE]);
    double highs = ownHigh + high;
    double lost = roundingError(ownHigh, high, highs);
    double middles = ownMiddle + middle;
    double errors = middles + lost;
    double lows =
        longBitsToDouble(words[at + LOW])
            + low
            + roundingError(ownMiddle, middle, middles)
            + roundingError(middles, lost, errors);
    double sum = highs + errors;
    double rest = roundingError(highs, errors, sum);
    words[at + HIGH] = doubleToRawLongBits(sum);
    words[at + MIDDLE] = doubleToRawLongBits(rest + lows);
    words[at + LOW] = doubleToRawLongBits(roundingError(rest, lows, rest + lows));
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    return Column.ofWords(
        states[HIGH].words(), Results.nullBelow(1, states[0].words(), count, buffer));
  }
}
