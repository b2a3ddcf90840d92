package io.rangefold.runtime.value;

import java.math.BigInteger;

/**
 * A signed 128-bit integer, whose arithmetic wraps. The methods are small enough that the JIT
 * inlines them and allocates nothing.
 */
public record Int128(long high, long low) {
  private static final BigInteger LOW_MASK =
      BigInteger.ONE.shiftLeft(Long.SIZE).subtract(BigInteger.ONE);

  public static Int128 of(long value) {
    return new Int128(value >> 63, value);
  }

  /** The value's lowest 128 bits. */
  public static Int128 of(BigInteger value) {
    return new Int128(value.shiftRight(Long.SIZE).longValue(), value.longValue());
  }

  public Int128 plus(Int128 other) {
    return new Int128(high + other.high + carry(low, other.low), low + other.low);
  }

  public Int128 minus(Int128 other) {
    return new Int128(high - other.high - borrow(low, other.low), low - other.low);
  }

  public Int128 times(Int128 other) {
    long upper = unsignedMultiplyHigh(low, other.low) + high * other.low + low * other.high;
    return new Int128(upper, low * other.low);
  }

  public Int128 negate() {
    return new Int128(-high - borrow(0, low), -low);
  }

  public Int128 abs() {
    long sign = high >> 63;
    return new Int128(high ^ sign, low ^ sign).minus(new Int128(sign, sign));
  }

  public int signum() {
    return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
  }

  /** Whether the low word alone, taken as signed, is the value. */
  public boolean isLong() {
    return high == low >> 63;
  }

  public static BigInteger toBigInteger(long high, long low) {
    BigInteger lower = BigInteger.valueOf(low);
    return high == low >> 63
        ? lower
        : BigInteger.valueOf(high).shiftLeft(Long.SIZE).or(lower.and(LOW_MASK));
  }

  public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh == rightHigh
        ? Long.compareUnsigned(leftLow, rightLow)
        : Long.compare(leftHigh, rightHigh);
  }

  /** 1 if the unsigned sum of two words overflows, else 0. */
  public static long carry(long left, long right) {
    return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
  }

  /** 1 if the unsigned difference of two words is negative, else 0. */
  public static long borrow(long left, long right) {
    return ((~left & right) | (~(left ^ right) & (left - right))) >>> 63;
  }

  /** The high word of the product of two unsigned words. */
  static long unsignedMultiplyHigh(long left, long right) {
    return Math.multiplyHigh(left, right) + (left >> 63 & right) + (right >> 63 & left);
  }
}
