package io.rangefold.runtime.function;

import static io.rangefold.runtime.function.Scalar.Result.WIDEST_OPERAND;

import io.rangefold.runtime.value.Text;

/** Bitwise operators and number theory. */
public final class Integers {
  private Integers() {}

  @Total
  @Scalar(value = "&", result = WIDEST_OPERAND)
  public static long and(long left, long right) {
    return left & right;
  }

  @Total
  @Scalar(value = "|", result = WIDEST_OPERAND)
  public static long or(long left, long right) {
    return left | right;
  }

  @Total
  @Scalar(result = WIDEST_OPERAND)
  public static long xor(long left, long right) {
    return left ^ right;
  }

  @Total
  @Scalar(value = "~", result = WIDEST_OPERAND)
  public static long not(long x) {
    return ~x;
  }

  /** Losing a bit is an overflow. */
  @Scalar("<<")
  public static long shiftLeft(long x, long bits) {
    if (bits < 0 || (x != 0 && (bits >= Long.SIZE || (x << bits) >> bits != x))) {
      throw Mathematics.undefined("<<", x + " and " + bits);
    }
    return x << bits;
  }

  @Scalar(value = ">>", result = Scalar.Result.FIRST_OPERAND)
  public static long shiftRight(long x, long bits) {
    if (bits < 0) {
      throw Mathematics.undefined(">>", x + " and " + bits);
    }
    return x >> Math.min(bits, Long.SIZE - 1);
  }

  @Total
  @Scalar
  public static int bitCount(long x) {
    return Long.bitCount(x);
  }

  @Total
  @Scalar
  public static Text toHex(long x, Text out) {
    return out.append(Long.toHexString(x));
  }

  @Scalar
  public static long gcd(long left, long right) {
    long larger = left;
    for (long smaller = right; smaller != 0; ) {
      long rest = larger % smaller;
      larger = smaller;
      smaller = rest;
    }
    return Rounding.absInteger(larger);
  }

  @Scalar
  public static long lcm(long left, long right) {
    return left == 0 || right == 0
        ? 0
        : Rounding.absInteger(Arithmetic.multiplyChecked(left / gcd(left, right), right));
  }

  @Scalar
  public static long factorial(long n) {
    if (n < 0) {
      throw Mathematics.undefined("factorial", n);
    }
    long product = 1;
    for (long factor = 2; factor <= n; factor++) {
      product = Arithmetic.multiplyChecked(product, factor);
    }
    return product;
  }
}
