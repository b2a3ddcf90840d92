package io.rangefold.runtime.aggregate;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;

/**
 * The slots of {@link DoubleSum}, laid out as its states are.
 *
 * <p>Each addition finds its own rounding error exactly and keeps it in a second double. Only
 * additions to that one round, and it is kept below {@link #MAX_RELATIVE_ERROR} of the sum, so a
 * step loses about 2^-97 of the magnitudes summed so far. The same test fails on overflow, NaN and
 * infinity, which leave a NaN error, so the common case has a single branch.
 */
final class DoubleSlots extends WordSlots {
  static final int WIDTH = 4;
  static final int SUM = 1;
  static final int ERROR = 2;
  static final int EXCESS = 3;

  /** The excess counts in units of two to this power. */
  static final int EXCESS_EXPONENT = 1022;

  private static final double EXCESS_UNIT = Math.scalb(1.0, EXCESS_EXPONENT);
  private static final double MAX_RELATIVE_ERROR = 0x1p-44;

  DoubleSlots(Reservation memory) {
    super(WIDTH, memory);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    prefetch(slots, count);
    boolean[] nulls = arguments[0].nulls();
    if (nulls == null) {
      addValues(words(), slots, arguments[0].words(), count);
    } else {
      addValues(words(), slots, arguments[0].words(), nulls, count);
    }
  }

  private static void addValues(long[] words, int[] slots, long[] values, int count) {
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at]++;
      add(words, at, longBitsToDouble(values[i]), -0.0);
    }
  }

  private static void addValues(
      long[] words, int[] slots, long[] values, boolean[] nulls, int count) {
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at] += 1 + Masks.of(nulls[i]);
      add(words, at, longBitsToDouble(values[i]), -0.0);
    }
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    if (addAllFinite(slot * WIDTH, arguments[0].words(), count)) {
      words()[slot * WIDTH] += RowLists.countPresent(arguments[0].nulls(), count);
    } else {
      super.addAll(slot, arguments, count);
    }
  }

  /** Adds nothing, and returns false, if a value or a partial sum is not finite. */
  private boolean addAllFinite(int at, long[] values, int count) {
    double sum = 0;
    double error = 0;
    for (int i = 0; i < count; i++) {
      double value = longBitsToDouble(values[i]);
      double next = sum + value;
      error += roundingError(sum, value, next);
      sum = next;
    }
    if (Double.isFinite(error)) {
      add(words(), at, sum, error);
    }
    return Double.isFinite(error);
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    prefetch(slots, count);
    long[] words = words();
    long[] counts = states[0].words();
    long[] sums = states[SUM].words();
    long[] errors = states[ERROR].words();
    long[] excesses = states[EXCESS].words();
    for (int i = 0; i < count; i++) {
      merge(words, slots[i] * WIDTH, counts[i], sums[i], errors[i], excesses[i]);
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int from = sourceSlots[i] * WIDTH;
      merge(
          words,
          slots[i] * WIDTH,
          source[from],
          source[from + SUM],
          source[from + ERROR],
          source[from + EXCESS]);
    }
  }

  private static void merge(long[] words, int at, long count, long sum, long error, long excess) {
    words[at] += count;
    add(words, at, longBitsToDouble(sum), longBitsToDouble(error));
    if (excess != 0) {
      addExcess(words, at, longBitsToDouble(excess));
    }
  }

  /** Adds {@code value + correction} to a slot's sum, where the correction is finite. */
  static void add(long[] words, int at, double value, double correction) {
    double before = longBitsToDouble(words[at + SUM]);
    double sum = before + value;
    double error =
        longBitsToDouble(words[at + ERROR]) + (roundingError(before, value, sum) + correction);
    if (Math.abs(error) <= Math.abs(sum) * MAX_RELATIVE_ERROR) {
      words[at + SUM] = doubleToRawLongBits(sum);
      words[at + ERROR] = doubleToRawLongBits(error);
    } else {
      addCarefully(words, at, value, correction);
    }
  }

  private static void addCarefully(long[] words, int at, double value, double correction) {
    if (!Double.isFinite(value)) {
      addExcess(words, at, value);
      return;
    }
    double left = shed(words, at, longBitsToDouble(words[at + SUM]));
    double right = shed(words, at, value);
    double sum = left + right;
    double error =
        longBitsToDouble(words[at + ERROR]) + (roundingError(left, right, sum) + correction);
    double total = sum + error;
    words[at + SUM] = doubleToRawLongBits(total);
    words[at + ERROR] = doubleToRawLongBits(roundingError(sum, error, total));
  }

  /** Moves a finite value's whole units to the excess, and returns the rest. Both are exact. */
  private static double shed(long[] words, int at, double value) {
    if (Math.abs(value) < EXCESS_UNIT) {
      return value;
    }
    double units = (int) (value / EXCESS_UNIT);
    addExcess(words, at, units);
    return value - units * EXCESS_UNIT;
  }

  static void addExcess(long[] words, int at, double units) {
    words[at + EXCESS] = doubleToRawLongBits(longBitsToDouble(words[at + EXCESS]) + units);
  }

  /** Exactly what was lost in rounding {@code left + right} (Knuth's TwoSum). */
  static double roundingError(double left, double right, double rounded) {
    double rightPart = rounded - left;
    return (left - (rounded - rightPart)) + (right - rightPart);
  }
}
