package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.DoubleSlots.roundingError;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sum of {@code weight * value}, of a moderate DOUBLE and any number, for a {@link
 * LinearCombination} in which most of it cancels. No product is rounded, and a decimal counts
 * without its point. The state is {@code [BIGINT count]}, the three doubles of {@link Triples}, and
 * the sum of the products' magnitudes.
 *
 * @param valueType null if the weight is the only argument
 */
public record SumOfProducts(@Nullable DataType valueType) implements AggregateFunction {
  static final int MAGNITUDE = 4;
  private static final int WIDTH = 5;
  private static final int HIGH = 1;
  private static final int MIDDLE = 2;
  private static final int LOW = 3;

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    DataType real = DataType.DOUBLE;
    return List.of(DataType.BIGINT, real, real, real, real);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new LiftingSlots(WIDTH, memory) {
      @Override
      void lift(Column[] arguments, int count, long[] slots) {
        long[] weights = arguments[0].words();
        if (valueType != null) {
          for (double[] values :
              new Expansions().add(valueType, arguments[1], count).components()) {
            addProducts(weights, values, count, slots);
          }
        }
        for (int i = 0; i < count; i++) {
          int at = i * WIDTH;
          slots[at] = 1;
          slots[at + HIGH] = valueType == null ? weights[i] : slots[at + HIGH];
          slots[at + MAGNITUDE] = slots[at + HIGH] & Long.MAX_VALUE;
        }
      }

      @Override
      void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
        long[] words = words();
        for (int i = 0; i < count; i++) {
          int from = sourceSlots[i] * WIDTH;
          int at = slots[i] * WIDTH;
          words[at] += source[from];
          words[at + MAGNITUDE] =
              doubleToRawLongBits(
                  longBitsToDouble(words[at + MAGNITUDE])
                      + longBitsToDouble(source[from + MAGNITUDE]));
          addTo(
              words,
              at,
              longBitsToDouble(source[from + HIGH]),
              longBitsToDouble(source[from + MIDDLE]),
              longBitsToDouble(source[from + LOW]));
        }
      }
    };
  }

  private static void addProducts(long[] weights, double[] values, int count, long[] slots) {
    for (int i = 0; i < count; i++) {
      double weight = longBitsToDouble(weights[i]);
      double product = weight * values[i];
      addTo(slots, i * WIDTH, product, Math.fma(weight, values[i], -product), 0);
    }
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
