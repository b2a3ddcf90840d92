package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.DoubleSlots.ERROR;
import static io.rangefold.runtime.aggregate.DoubleSlots.EXCESS;
import static io.rangefold.runtime.aggregate.DoubleSlots.EXCESS_EXPONENT;
import static io.rangefold.runtime.aggregate.DoubleSlots.SUM;
import static io.rangefold.runtime.aggregate.DoubleSlots.WIDTH;
import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * SUM or AVG of REAL or DOUBLE. In whatever order inputs are added and states merged, a sum is
 * within {@code 8 * 2^-52 * sum(|x|)} of the exact one. It is infinite or NaN only if the exact sum
 * is beyond DOUBLE, or as IEEE 754 prescribes for inputs that are infinite or NaN.
 *
 * <p>The state is {@code [BIGINT count, DOUBLE sum, DOUBLE error, DOUBLE excess]}, and stands for
 * {@code sum + error + excess * 2^1022}. The sum and the error are finite. The excess takes what
 * would overflow them and every input that is not finite, so it is 0 for ordinary data.
 *
 * <p>{@link #multiply} and {@link #shift} work in twice the precision of a double. They agree with
 * a sum of the rescaled inputs wherever the factor or term is finite and no rescaled input
 * overflows or underflows.
 */
public record DoubleSum(boolean average) implements Linear {
  private static final List<DataType> STATE_TYPES =
      List.of(DataType.BIGINT, DataType.DOUBLE, DataType.DOUBLE, DataType.DOUBLE);

  /** Scaled down by two to this power, every finite state is an ordinary double. */
  private static final int HEADROOM = 128;

  private static final long LARGEST = doubleToRawLongBits(Double.MAX_VALUE);

  @Override
  public DataType resultType() {
    return DataType.DOUBLE;
  }

  @Override
  public List<DataType> stateTypes() {
    return STATE_TYPES;
  }

  @Override
  public Summand summand() {
    return Summand.DOUBLE;
  }

  @Override
  public Accumulator newAccumulator(Reservation memory) {
    return new DoubleSlots(memory);
  }

  @Override
  public boolean sharesStateWith(AggregateFunction other) {
    return other instanceof DoubleSum;
  }

  @Override
  public Column finish(Column[] states, int count, ColumnBuffer buffer) {
    long[] counts = states[0].words();
    long[] excesses = states[EXCESS].words();
    long[] target = buffer.words();
    boolean large = add(states[SUM].words(), states[ERROR].words(), excesses, count, target);
    if (average) {
      divide(target, counts, count);
    }
    for (int i = 0; large && i < count; i++) {
      if (excesses[i] != 0 || Double.isInfinite(longBitsToDouble(target[i]))) {
        target[i] = doubleToRawLongBits(finishLarge(states, i));
      }
    }
    return Column.ofWords(target, Results.nullBelow(1, counts, count, buffer));
  }

  /** Returns whether a total is beyond ordinary doubles. That of no inputs is 0. */
  private static boolean add(
      long[] sums, long[] errors, long[] excesses, int count, long[] totals) {
    long large = 0;
    for (int i = 0; i < count; i++) {
      long total = doubleToRawLongBits(longBitsToDouble(sums[i]) + longBitsToDouble(errors[i]));
      totals[i] = total;
      large |= excesses[i] | (LARGEST - (total & Long.MAX_VALUE)) >> 63;
    }
    return large != 0;
  }

  private static void divide(long[] totals, long[] counts, int count) {
    for (int i = 0; i < count; i++) {
      long divisor = counts[i] | (counts[i] - 1) >>> 63;
      totals[i] = doubleToRawLongBits(longBitsToDouble(totals[i]) / (double) divisor);
    }
  }

  private double finishLarge(Column[] states, int row) {
    double total =
        Math.scalb(get(states[EXCESS], row), EXCESS_EXPONENT - HEADROOM)
            + Math.scalb(get(states[SUM], row), -HEADROOM)
            + Math.scalb(get(states[ERROR], row), -HEADROOM);
    return Math.scalb(average ? total / (double) states[0].words()[row] : total, HEADROOM);
  }

  @Override
  public Column[] repeat(Column[] states, long[] times, int count, BatchBuffer buffer) {
    long[] counts = new Count().repeat(states, times, count, buffer)[0].words();
    return rescale(
        counts, count, buffer, (slot, row) -> addScaled(slot, states, row, (double) times[row]));
  }

  @Override
  public Column[] multiply(Column[] states, Column factors, int count, BatchBuffer buffer) {
    long[] counts = new Count().multiply(states, factors, count, buffer)[0].words();
    return rescale(
        counts, count, buffer, (slot, row) -> addScaled(slot, states, row, get(factors, row)));
  }

  @Override
  public Column[] shift(Column[] states, Column terms, int count, BatchBuffer buffer) {
    long[] counts = new Count().shift(states, terms, count, buffer)[0].words();
    return rescale(
        counts,
        count,
        buffer,
        (slot, row) -> {
          addScaled(slot, states, row, 1);
          addProduct(slot, get(terms, row), (double) counts[row]);
        });
  }

  /** Adds a row's new sum to an empty slot. */
  private interface Rescaling {
    void addTo(long[] slot, int row);
  }

  private static Column[] rescale(long[] counts, int count, BatchBuffer buffer, Rescaling step) {
    long[] sums = buffer.column(SUM).words();
    long[] errors = buffer.column(ERROR).words();
    long[] excesses = buffer.column(EXCESS).words();
    long[] slot = new long[WIDTH];
    for (int row = 0; row < count; row++) {
      slot[SUM] = 0;
      slot[ERROR] = 0;
      slot[EXCESS] = 0;
      if (counts[row] != 0) {
        step.addTo(slot, row);
      }
      sums[row] = slot[SUM];
      errors[row] = slot[ERROR];
      excesses[row] = slot[EXCESS];
    }
    return states(Column.ofWords(counts, null), buffer);
  }

  /** Some counts and a buffer's other arrays, seen as states. */
  static Column[] states(Column counts, BatchBuffer buffer) {
    Column[] states = new Column[WIDTH];
    Arrays.setAll(states, i -> i == 0 ? counts : Column.ofWords(buffer.column(i).words(), null));
    return states;
  }

  private static void addScaled(long[] slot, Column[] states, int row, double factor) {
    double sum = get(states[SUM], row);
    double error = get(states[ERROR], row);
    double excess = get(states[EXCESS], row);
    if (!Double.isFinite(excess) || !Double.isFinite(factor)) {
      DoubleSlots.addExcess(slot, 0, (excess == 0 ? sum + error : excess) * factor);
      return;
    }
    addProduct(slot, sum, factor);
    if (error != 0) {
      addProduct(slot, error, factor);
    }
    if (excess != 0) {
      addUnits(slot, excess, factor);
    }
  }

  private static void addProduct(long[] slot, double left, double right) {
    double product = left * right;
    if (Double.isFinite(product)) {
      DoubleSlots.add(slot, 0, product, Math.fma(left, right, -product));
    } else {
      int half = EXCESS_EXPONENT / 2;
      addUnits(slot, Math.scalb(left, -half), Math.scalb(right, -half));
    }
  }

  /** Adds a product that counts in the units of the excess. */
  private static void addUnits(long[] slot, double left, double right) {
    double product = left * right;
    double whole = Math.rint(product);
    DoubleSlots.addExcess(slot, 0, whole);
    if (Math.abs(product) < 0x1p52) {
      DoubleSlots.add(
          slot,
          0,
          Math.scalb(product - whole, EXCESS_EXPONENT),
          Math.scalb(Math.fma(left, right, -product), EXCESS_EXPONENT));
    }
  }

  private static double get(Column column, int row) {
    return longBitsToDouble(column.words()[row]);
  }
}
