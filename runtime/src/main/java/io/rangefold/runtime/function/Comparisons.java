package io.rangefold.runtime.function;

import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Text;

/**
 * Equality and order for each representation. A {@code long} result is a BOOLEAN's word, computed
 * without a branch, so that a filter's speed does not depend on how predictable it is.
 */
public final class Comparisons {
  private Comparisons() {}

  @Total
  public static long not(long flag) {
    return flag ^ 1;
  }

  @Total
  public static long equalWords(long left, long right) {
    long difference = left ^ right;
    return (~difference & (difference - 1)) >>> 63;
  }

  @Total
  public static long lessWords(long left, long right) {
    return ((left & ~right) | (~(left ^ right) & (left - right))) >>> 63;
  }

  /** For operands whose difference fits a word. */
  @Total
  public static long lessSmallWords(long left, long right) {
    return (left - right) >>> 63;
  }

  @Total
  public static long equalDoubles(double left, double right) {
    return equalWords(key(left), key(right));
  }

  @Total
  public static long lessDoubles(double left, double right) {
    return lessWords(key(left), key(right));
  }

  @Total
  public static long equalWide(Int128 left, Int128 right) {
    return equalWords((left.high() ^ right.high()) | (left.low() ^ right.low()), 0);
  }

  @Total
  public static long lessWide(Int128 left, Int128 right) {
    long below = Int128.borrow(left.low(), right.low());
    return lessWords(left.high(), right.high()) | (equalWords(left.high(), right.high()) & below);
  }

  @Total
  public static long equalIntervals(Interval left, Interval right) {
    return equalWide(key(left), key(right));
  }

  @Total
  public static long lessIntervals(Interval left, Interval right) {
    return lessWide(key(left), key(right));
  }

  @Total
  public static boolean equalTexts(Text left, Text right) {
    return left.sameAs(right);
  }

  @Total
  public static boolean lessTexts(Text left, Text right) {
    return left.compare(right) < 0;
  }

  @Total
  public static boolean amongWords(long value, WordSet set) {
    return set.contains(value);
  }

  @Total
  public static boolean amongDoubles(double value, WordSet keys) {
    return keys.contains(key(value));
  }

  @Total
  public static boolean amongTexts(Text value, TextSet set) {
    return set.contains(value);
  }

  private static long key(double value) {
    return DoubleOrder.key(Double.doubleToRawLongBits(value));
  }

  private static Int128 key(Interval interval) {
    return new Int128(
        Interval.orderDays(interval.highWord(), interval.micros()),
        Interval.orderMicros(interval.micros()));
  }
}
