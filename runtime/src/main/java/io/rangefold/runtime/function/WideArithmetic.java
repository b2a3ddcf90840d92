package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Int128;
import java.math.BigInteger;

/**
 * The operators on unscaled decimals of up to 38 digits. Values that fit a word take a short path
 * that is inlined. The other paths are given words, not objects, so that none escapes and the JIT
 * allocates none.
 */
public final class WideArithmetic {
  /** A value whose high word is no further from zero than this has at most 38 digits. */
  private static final long SAFE_HIGH = 1L << 62;

  private WideArithmetic() {}

  @Total
  public static Int128 add(Int128 left, Int128 right) {
    return left.plus(right);
  }

  @Total
  public static Int128 subtract(Int128 left, Int128 right) {
    return left.minus(right);
  }

  @Total
  public static Int128 multiply(Int128 left, Int128 right) {
    return left.times(right);
  }

  @Total
  public static Int128 multiplyWords(long left, long right) {
    return new Int128(Math.multiplyHigh(left, right), left * right);
  }

  /** A sum that wraps lands beyond 38 digits on the other side, so one check finds both faults. */
  public static Int128 addChecked(Int128 left, Int128 right) {
    return checked(left.plus(right));
  }

  public static Int128 subtractChecked(Int128 left, Int128 right) {
    return checked(left.minus(right));
  }

  public static Int128 multiplyChecked(Int128 left, Int128 right) {
    long high =
        left.isLong() && right.isLong()
            ? Math.multiplyHigh(left.low(), right.low())
            : highOfProduct(left.high(), left.low(), right.high(), right.low());
    return new Int128(high, left.low() * right.low());
  }

  public static Int128 remainder(Int128 left, Int128 right) {
    long low;
    long high;
    if (left.isLong() && right.isLong()) {
      low = Arithmetic.remainder(left.low(), right.low());
      high = low >> 63;
    } else {
      Int128 rest = remainderOf(left.high(), left.low(), right.high(), right.low());
      low = rest.low();
      high = rest.high();
    }
    return new Int128(high, low);
  }

  @Total
  public static long remainderBy(Int128 value, long divisor, long multiplier, int shift) {
    return value.isLong()
        ? Arithmetic.remainderBy(value.low(), divisor, multiplier, shift)
        : remainderOf(value.high(), value.low(), 0, divisor).low();
  }

  private static Int128 checked(Int128 value) {
    if (value.high() + SAFE_HIGH < 0
        && !Decimals.fits(value.high(), value.low(), DataType.MAX_DIGITS)) {
      throw overflow();
    }
    return value;
  }

  private static long highOfProduct(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    // The estimate is close enough to tell whether the product wraps; 2^127 is 1.7e38.
    if (Math.abs(estimate(leftHigh, leftLow) * estimate(rightHigh, rightLow)) > 1.5e38) {
      throw overflow();
    }
    return checked(new Int128(leftHigh, leftLow).times(new Int128(rightHigh, rightLow))).high();
  }

  private static double estimate(long high, long low) {
    return (high + (low >>> 63)) * 0x1p64 + low;
  }

  private static Int128 remainderOf(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    BigInteger divisor = Int128.toBigInteger(rightHigh, rightLow);
    if (divisor.signum() == 0) {
      throw Arithmetic.divisionByZero();
    }
    return Int128.of(Int128.toBigInteger(leftHigh, leftLow).remainder(divisor));
  }

  private static RangefoldException overflow() {
    return new RangefoldException(
        ErrorCode.NUMBER_OUT_OF_RANGE,
        "The result is out of range for DECIMAL, which has at most 38 digits");
  }
}
