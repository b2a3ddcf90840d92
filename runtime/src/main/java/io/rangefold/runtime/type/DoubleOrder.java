package io.rangefold.runtime.type;

/**
 * The one rule by which doubles are filtered, hashed, sorted and grouped: NaN equals NaN and lies
 * above infinity, and -0.0 equals 0.0.
 */
public final class DoubleOrder {
  private static final long NAN = Double.doubleToLongBits(Double.NaN);
  private static final long INFINITY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

  private DoubleOrder() {}

  /** Maps a double's bits to an integer that is equal and ordered as the double is. */
  public static long key(long bits) {
    long magnitude = bits & Long.MAX_VALUE;
    long sign = bits >> 63;
    return magnitude > INFINITY ? NAN : (magnitude ^ sign) - sign;
  }

  /** Writes the keys of {@code bits[from, to)} to the same places of an array, and returns it. */
  public static long[] keys(long[] bits, int from, int to, long[] target) {
    for (int i = from; i < to; i++) {
      target[i] = key(bits[i]);
    }
    return target;
  }

  /** The bits of the double with this {@link #key}. */
  public static long bits(long key) {
    return Math.abs(key) | (key & Long.MIN_VALUE);
  }

  public static boolean equal(double left, double right) {
    return left == right || (Double.isNaN(left) && Double.isNaN(right));
  }

  public static boolean less(double left, double right) {
    return !(left >= right) && !Double.isNaN(left);
  }
}
