package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Int128;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/**
 * SUM or AVG of integers or decimals, without rounding or intermediate overflow.
 *
 * <p>The state is {@code [BIGINT count, DECIMAL(38) sum, BIGINT carry]}. The sum wraps, and the
 * true sum is {@code carry * 2^128 + sum}.
 *
 * @param scale the argument's digits after the point
 * @param resultType BIGINT or a DECIMAL of that scale for SUM, and DOUBLE for AVG
 */
public record ExactSum(int scale, DataType resultType) implements Linear {
  private static final List<DataType> STATE_TYPES =
      List.of(DataType.BIGINT, DataType.decimal(DataType.MAX_DIGITS, 0), DataType.BIGINT);
  private static final int STATE_BITS = 190;
  private static final long[] ZEROS = new long[Batch.MAX_ROWS];

  @Override
  public List<DataType> stateTypes() {
    return STATE_TYPES;
  }

  @Override
  public Summand summand() {
    return Summand.INTEGER;
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new ExactSlots(memory);
  }

  @Override
  public boolean sharesStateWith(AggregateFunction other) {
    return other instanceof ExactSum;
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    boolean[] nulls = Results.nullBelow(1, states[0].words(), count, buffer);
    if (resultType.kind().isFloating()) {
      return Column.ofWords(averages(states, count, buffer.words()), nulls);
    }
    if (!allWords(states, count)) {
      checkRange(states, count);
    }
    return Column.of(resultType.layout(), states[1]::words, null, nulls);
  }

  private static boolean allWords(Column[] states, int count) {
    long[] highs = states[1].highs();
    long[] lows = states[1].words();
    long[] carries = states[2].words();
    long excess = 0;
    for (int i = 0; i < count; i++) {
      excess |= carries[i] | (highs[i] ^ (lows[i] >> 63));
    }
    return excess == 0;
  }

  private void checkRange(Column[] states, int count) {
    for (int i = 0; i < count; i++) {
      if (!resultType.isWide()
          || states[2].words()[i] != 0
          || !Decimals.fits(states[1].highs()[i], states[1].words()[i], resultType.precision())) {
        throw Results.overflow("SUM", resultType);
      }
    }
  }

  private long[] averages(Column[] states, int count, long[] target) {
    long[] counts = states[0].words();
    long[] lows = states[1].words();
    double unit = Math.pow(10, scale);
    boolean narrow = allWords(states, count);
    for (int i = 0; i < count; i++) {
      double sum = narrow ? (double) lows[i] : sum(states, i).doubleValue();
      target[i] = Double.doubleToRawLongBits(sum / ((double) Math.max(1, counts[i]) * unit));
    }
    return target;
  }

  @Override
  public Column[] repeat(Column[] states, long[] times, int count, BatchBuffer buffer) {
    new Count().repeat(states, times, count, buffer);
    return scaleSums(states, Column.ofWords(times, null), count, buffer);
  }

  @Override
  public Column[] multiply(Column[] states, Column factors, int count, BatchBuffer buffer) {
    new Count().multiply(states, factors, count, buffer);
    return scaleSums(states, factors, count, buffer);
  }

  private Column[] scaleSums(Column[] states, Column factors, int count, BatchBuffer buffer) {
    Column[] scaled = states(buffer);
    if (allWords(states, count) && factors.fitsOneWord(count)) {
      multiplyWords(
          states[1].words(), factors.words(), count, scaled[1].words(), scaled[1].highs());
      Arrays.fill(scaled[2].words(), 0, count, 0);
    } else {
      multiplyAny(states, factors, count, scaled);
    }
    return scaled;
  }

  private static void multiplyWords(
      long[] left, long[] right, int count, long[] lows, long[] highs) {
    for (int i = 0; i < count; i++) {
      lows[i] = left[i] * right[i];
      highs[i] = Math.multiplyHigh(left[i], right[i]);
    }
  }

  private void multiplyAny(Column[] states, Column factors, int count, Column[] scaled) {
    long[] sums = states[1].words();
    long[] multipliers = factors.words();
    for (int i = 0; i < count; i++) {
      if (states[2].words()[i] == 0 && isWord(states[1], i) && isWord(factors, i)) {
        set(scaled, i, 0, Math.multiplyHigh(sums[i], multipliers[i]), sums[i] * multipliers[i]);
      } else {
        set(scaled, i, sum(states, i).multiply(value(factors, i)));
      }
    }
  }

  @Override
  public Column[] shift(Column[] states, Column terms, int count, BatchBuffer buffer) {
    long[] counts = new Count().shift(states, terms, count, buffer)[0].words();
    Column[] shifted = states(buffer);
    long[] sums = states[1].words();
    for (int i = 0; i < count; i++) {
      if (counts[i] == 0) {
        set(shifted, i, 0, 0, 0);
      } else if (states[2].words()[i] == 0 && isWord(states[1], i) && isWord(terms, i)) {
        long low = counts[i] * terms.words()[i] + sums[i];
        long high = Math.multiplyHigh(counts[i], terms.words()[i]) + (sums[i] >> 63);
        set(shifted, i, 0, Long.compareUnsigned(low, sums[i]) < 0 ? high + 1 : high, low);
      } else {
        set(
            shifted,
            i,
            sum(states, i).add(value(terms, i).multiply(BigInteger.valueOf(counts[i]))));
      }
    }
    return shifted;
  }

  /** The states of so many inputs that are all 1. */
  public static Column[] ofOnes(Column counts) {
    return new Column[] {
      counts, Column.ofWide(counts.words(), ZEROS, null), Column.ofWords(ZEROS, null)
    };
  }

  /** The states of so many inputs that are all 0. */
  public static Column[] ofZeros(Column counts) {
    return new Column[] {counts, Column.ofWide(ZEROS, ZEROS, null), Column.ofWords(ZEROS, null)};
  }

  /** A buffer's arrays, seen as states. */
  static Column[] states(BatchBuffer buffer) {
    return new Column[] {
      Column.ofWords(buffer.column(0).words(), null),
      Column.ofWide(buffer.column(1).words(), buffer.column(1).highs(), null),
      Column.ofWords(buffer.column(2).words(), null)
    };
  }

  private static boolean isWord(Column column, int row) {
    return column.high(row) == column.words()[row] >> 63;
  }

  private static BigInteger value(Column column, int row) {
    return Int128.toBigInteger(column.high(row), column.words()[row]);
  }

  static BigInteger sum(Column[] states, int row) {
    return value(states[2], row).shiftLeft(2 * Long.SIZE).add(value(states[1], row));
  }

  /** A sum too long for the state has an input that is itself too long for any type. */
  private void set(Column[] states, int row, BigInteger sum) {
    if (sum.bitLength() > STATE_BITS) {
      throw Results.overflow("SUM", resultType);
    }
    long high = sum.shiftRight(Long.SIZE).longValue();
    set(
        states,
        row,
        sum.shiftRight(2 * Long.SIZE).longValue() - (high >> 63),
        high,
        sum.longValue());
  }

  private static void set(Column[] states, int row, long carry, long high, long low) {
    states[1].words()[row] = low;
    states[1].highs()[row] = high;
    states[2].words()[row] = carry;
  }
}
