package io.rangefold.runtime.function;

import java.math.BigInteger;

/**
 * The numbers with which {@link Arithmetic#divideBy} divides any word by one positive divisor
 * (Granlund and Montgomery's method).
 */
public record Divisor(long multiplier, int shift) {
  public static Divisor of(long divisor) {
    int shift = Math.max(0, 63 - Long.numberOfLeadingZeros(divisor - 1));
    BigInteger scaled = BigInteger.ONE.shiftLeft(Long.SIZE + shift);
    return new Divisor(scaled.divide(BigInteger.valueOf(divisor)).longValue() + 1, shift);
  }
}
