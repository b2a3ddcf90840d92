package io.rangefold.runtime.aggregate;

import static java.lang.Double.longBitsToDouble;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;

/**
 * Reads {@code key * rate} of one row after another, as a whole number and a small rest. The
 * product is not rounded before the whole number is taken out, so the difference of two is as
 * precise as if their keys had been subtracted first. A decimal key counts without its point.
 */
final class Exponent {
  /** The whole numbers are multiples of this, so that near keys have the same one. */
  private static final int STEP = 64;

  private static final double LN_2 = Math.log(2);
  private static final long LOW_HALF = 0xFFFF_FFFFL;
  private static final long EXACT_IN_DOUBLE = 1L << 53;

  private final boolean floating;
  private final Column keys;
  private final long[] rates;
  private long steps;
  private double rest;

  Exponent(DataType keyType, Column keys, Column rates) {
    floating = keyType.kind().isFloating();
    this.keys = keys;
    this.rates = rates.words();
  }

  void read(int row) {
    double rate = longBitsToDouble(rates[row]) / STEP;
    long low = keys.words()[row];
    long high = keys.high(row);
    steps = 0;
    rest = 0;
    if (floating) {
      add(longBitsToDouble(low), rate);
    } else if (high == low >> 63 && low > -EXACT_IN_DOUBLE && low < EXACT_IN_DOUBLE) {
      add((double) low, rate);
    } else {
      // With signed digits, none is much larger than the key.
      long upper = high + (low >>> 63);
      add((double) (upper - (int) upper) * 0x1p64, rate);
      add((int) upper * 0x1p64, rate);
      add((double) (low >> Integer.SIZE) * 0x1p32, rate);
      add((double) (low & LOW_HALF), rate);
    }
  }

  private void add(double key, double rate) {
    double product = key * rate;
    double whole = Math.rint(product);
    double left = rest + (product - whole) + Math.fma(key, rate, -product);
    double more = Math.rint(left);
    steps += (long) whole + (long) more;
    rest = left - more;
  }

  long whole() {
    return steps * STEP;
  }

  double rest() {
    return rest * STEP;
  }

  double powerOfRest() {
    return Math.exp(rest() * LN_2);
  }
}
