package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** DECIMAL values, held as unscaled integers. A one-word value's high word is its sign. */
public final class Decimals {
  private static final long[] POWER_HIGHS = new long[DataType.MAX_DIGITS + 1];
  private static final long[] POWER_LOWS = new long[DataType.MAX_DIGITS + 1];

  static {
    for (int exponent = 0; exponent <= DataType.MAX_DIGITS; exponent++) {
      Int128 power = Int128.of(BigInteger.TEN.pow(exponent));
      POWER_HIGHS[exponent] = power.high();
      POWER_LOWS[exponent] = power.low();
    }
  }

  private Decimals() {}

  /** Ten to an exponent of at most 18. */
  public static long power(int exponent) {
    return POWER_LOWS[exponent];
  }

  /** Whether a value has at most so many digits. */
  public static boolean fits(long high, long low, int precision) {
    Int128 size = new Int128(high, low).abs();
    return size.high() >= 0
        && Int128.compare(size.high(), size.low(), POWER_HIGHS[precision], POWER_LOWS[precision])
            < 0;
  }

  public static BigDecimal toBigDecimal(long high, long low, int scale) {
    return high == low >> 63
        ? BigDecimal.valueOf(low, scale)
        : new BigDecimal(Int128.toBigInteger(high, low), scale);
  }

  /** The nearest double. */
  public static double toDouble(long unscaled, int scale) {
    double size = Doubles.of(Math.abs(unscaled), -scale);
    return unscaled < 0 ? -size : size;
  }

  /** The nearest double. */
  public static double toDouble(long high, long low, int scale) {
    return high == low >> 63 ? toDouble(low, scale) : toBigDecimal(high, low, scale).doubleValue();
  }

  /** Rounds a number half away from zero to a DECIMAL type, which must have room for it. */
  public static BigDecimal round(BigDecimal value, DataType type) {
    // The first two tests spare setScale the work that an exponent such as 1e999999999 would make.
    long integerDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || integerDigits < -type.scale()) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if (integerDigits <= type.precision() - type.scale()) {
      BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() <= type.precision()) {
        return rounded;
      }
    }
    throw outOfRange(value, type);
  }

  /** The error for a number of any class that a numeric type has no room for. */
  public static RangefoldException outOfRange(Object value, DataType type) {
    return new RangefoldException(
        ErrorCode.NUMBER_OUT_OF_RANGE, "The value " + value + " is out of range for " + type);
  }
}
