package io.rangefold.runtime.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * PRODUCT of numbers that are not integers. The state is {@code [BIGINT count, DOUBLE fraction,
 * BIGINT exponent]} and stands for {@code fraction * 2^exponent}, so no partial product overflows
 * or underflows. A fraction is near 1 unless an input was zero, infinite or NaN.
 */
record DoubleProduct(DataType argumentType) implements AggregateFunction {
  private static final int WIDTH = 3;
  private static final int FRACTION = 1;
  private static final int EXPONENT = 2;

  /** Two fractions within two to this power of 1 have a normal product. */
  private static final int MAX_DRIFT = 256;

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    return List.of(DataType.BIGINT, DataType.DOUBLE, DataType.BIGINT);
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new LiftingSlots(WIDTH, memory) {
      @Override
      void lift(Column[] arguments, int count, long[] slots) {
        long[] values = AsDoubles.of(argumentType, arguments[0], count);
        for (int i = 0; i < count; i++) {
          slots[i * WIDTH] = 1;
          setFraction(slots, i * WIDTH, longBitsToDouble(values[i]));
        }
      }

      @Override
      void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
        long[] words = words();
        for (int i = 0; i < count; i++) {
          int at = slots[i] * WIDTH;
          int from = sourceSlots[i] * WIDTH;
          if (source[from] != 0) {
            double held = words[at] == 0 ? 1 : longBitsToDouble(words[at + FRACTION]);
            words[at] += source[from];
            words[at + EXPONENT] += source[from + EXPONENT];
            setFraction(words, at, held * longBitsToDouble(source[from + FRACTION]));
          }
        }
      }
    };
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] target = buffer.words();
    for (int i = 0; i < count; i++) {
      long exponent = states[EXPONENT].words()[i];
      int clamped = (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, exponent));
      target[i] =
          doubleToRawLongBits(Math.scalb(longBitsToDouble(states[FRACTION].words()[i]), clamped));
    }
    return Column.ofWords(target, Results.nullBelow(1, states[0].words(), count, buffer));
  }

  private static void setFraction(long[] words, int at, double value) {
    int exponent = Math.getExponent(value);
    boolean drifted = Math.abs(exponent) > MAX_DRIFT;
    words[at + FRACTION] = doubleToRawLongBits(drifted ? Math.scalb(value, -exponent) : value);
    words[at + EXPONENT] += drifted ? exponent : 0;
  }
}
