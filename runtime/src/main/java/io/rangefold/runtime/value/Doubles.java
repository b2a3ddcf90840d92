package io.rangefold.runtime.value;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Exact conversions between doubles and decimal digits. */
public final class Doubles {
  /** The powers of ten that a double holds exactly. */
  private static final double[] EXACT_POWERS = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22
  };

  private static final int SIGNIFICAND_BITS = 53;

  /** So many digits always come back from a double. */
  public static final int SAFE_DIGITS = 15;

  /** Powers in this range give normal, finite doubles whatever the digits. */
  private static final int MAX_TABLE_EXPONENT = 280;

  private Doubles() {}

  /** Ten to an exponent as {@code leading * 2^binaryExponent}, cut to its 64 leading bits. */
  private record Power(long leading, int binaryExponent) {
    static final Power[] TABLE = new Power[2 * MAX_TABLE_EXPONENT + 1];

    static {
      BigInteger power = BigInteger.ONE;
      for (int exponent = 0; exponent <= MAX_TABLE_EXPONENT; exponent++) {
        int shift = power.bitLength() + Long.SIZE - 1;
        long reciprocal = BigInteger.ONE.shiftLeft(shift).divide(power).longValue();
        TABLE[MAX_TABLE_EXPONENT - exponent] = new Power(reciprocal, -shift);
        int excess = power.bitLength() - Long.SIZE;
        TABLE[MAX_TABLE_EXPONENT + exponent] =
            new Power(power.shiftRight(excess).longValue(), excess);
        power = power.multiply(BigInteger.TEN);
      }
    }
  }

  /** The double nearest to {@code digits * 10^exponent}, where the digits are unsigned. */
  public static double of(long digits, int exponent) {
    if (digits >>> SIGNIFICAND_BITS == 0 && Math.abs(exponent) < EXACT_POWERS.length) {
      return exponent < 0 ? digits / EXACT_POWERS[-exponent] : digits * EXACT_POWERS[exponent];
    }
    return digits == 0 ? 0 : ofMany(digits, exponent);
  }

  /**
   * Multiplies by the power's leading bits. The true product's high word is the computed one or one
   * more, which changes the rounding only next to a tie; the JDK decides those.
   */
  private static double ofMany(long digits, int exponent) {
    if (Math.abs(exponent) <= MAX_TABLE_EXPONENT) {
      Power power = Power.TABLE[MAX_TABLE_EXPONENT + exponent];
      int zeros = Long.numberOfLeadingZeros(digits);
      long product = Int128.unsignedMultiplyHigh(digits << zeros, power.leading);
      int dropped = Long.SIZE - SIGNIFICAND_BITS - Long.numberOfLeadingZeros(product);
      long half = 1L << (dropped - 1);
      long rest = product & (2 * half - 1);
      if (rest != half && rest != half - 1) {
        long significand = (product >>> dropped) + (rest > half ? 1 : 0);
        return Math.scalb((double) significand, power.binaryExponent + Long.SIZE - zeros + dropped);
      }
    }
    return Double.parseDouble(Long.toUnsignedString(digits) + "e" + exponent);
  }

  /** The decimal of fewest digits that reads back as this finite double. */
  public static BigDecimal shortest(double value) {
    double size = Math.abs(value);
    // In this range the powers are exact, and no power of two needs more than the safe digits.
    int fewest =
        size >= 1e-5 && size < 1e15 ? SAFE_DIGITS - 1 - (int) Math.floor(Math.log10(size)) : -1;
    for (int places = fewest; fewest >= 0 && places <= fewest + 2; places++) {
      long digits = nearestDigits(size, places);
      if (of(digits, -places) == size) {
        return BigDecimal.valueOf(value < 0 ? -digits : digits, places).stripTrailingZeros();
      }
    }
    return shorten(BigDecimal.valueOf(value), Math.abs(value), false);
  }

  /** The decimal of fewest digits that reads back as this finite float. */
  public static BigDecimal shortest(float value) {
    return shorten(new BigDecimal(Float.toString(value)), Math.abs(value), true);
  }

  /**
   * Says yes, without allocating, for nearly every {@code digits / 10^places} of up to 17 digits
   * that is the {@link #shortest} of a double, and for no other.
   */
  public static boolean isShortest(long digits, int places) {
    double size = of(digits, -places);
    return places < EXACT_POWERS.length
        && nearestDigits(size, places) == digits
        && of((digits + 5) / 10, 1 - places) != size;
  }

  /** Rounds the exact product with a power of ten, a tie to even. */
  private static long nearestDigits(double size, int places) {
    double scaled = size * EXACT_POWERS[places];
    long even = (long) scaled & ~1;
    return even
        + (long) Math.rint(scaled - (double) even + Math.fma(size, EXACT_POWERS[places], -scaled));
  }

  /** Java 17 prints more digits than needed for some values, such as 2e23. */
  private static BigDecimal shorten(BigDecimal printed, double size, boolean single) {
    BigDecimal best = printed.stripTrailingZeros();
    long digits = Math.abs(best.unscaledValue().longValue());
    for (int exponent = 1 - best.scale(); digits >= 10; exponent++) {
      long nearer = (digits + 5) / 10;
      long farther = nearer == digits / 10 ? nearer + 1 : nearer - 1;
      digits = readsAs(nearer, exponent, size, single) ? nearer : farther;
      if (!readsAs(digits, exponent, size, single)) {
        break;
      }
      best = BigDecimal.valueOf(digits * printed.signum(), -exponent);
    }
    return best;
  }

  private static boolean readsAs(long digits, int exponent, double size, boolean single) {
    double read = of(digits, exponent);
    return (single ? (double) (float) read : read) == size;
  }
}
