package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Functions of doubles. An operand outside a function's domain is an error; NaN gives NaN. */
public final class Mathematics {
  private Mathematics() {}

  @Scalar
  public static double sqrt(double x) {
    if (x < 0) {
      throw undefined("sqrt", x);
    }
    return Math.sqrt(x);
  }

  @Total
  @Scalar
  public static double cbrt(double x) {
    return Math.cbrt(x);
  }

  @Scalar({"power", "pow"})
  @Computes(Computes.Known.POWER)
  public static double power(double base, double exponent) {
    if ((base == 0 && exponent < 0) || (base < 0 && Math.floor(exponent) < exponent)) {
      throw undefined("power", base + " and " + exponent);
    }
    // Java alone makes NaN of 1 to an infinite power.
    return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
  }

  @Total
  @Scalar
  @Computes(Computes.Known.EXPONENTIAL)
  public static double exp(double x) {
    return Math.exp(x);
  }

  @Scalar
  public static double ln(double x) {
    return Math.log(positive(x));
  }

  @Scalar({"log", "log10"})
  public static double log10(double x) {
    return Math.log10(positive(x));
  }

  /** Exact for a power of two. */
  @Scalar
  public static double log2(double x) {
    int exponent = Math.getExponent(x);
    return x == Math.scalb(1.0, exponent) && Double.isFinite(x) ? exponent : ln(x) / Math.log(2);
  }

  @Scalar
  public static double log(double base, double x) {
    return base == 2 ? log2(x) : Arithmetic.divideDoubles(log10(x), log10(base));
  }

  @Total
  @Scalar
  public static double pi() {
    return Math.PI;
  }

  @Total
  @Scalar
  public static double degrees(double radians) {
    return Math.toDegrees(radians);
  }

  @Total
  @Scalar
  public static double radians(double degrees) {
    return Math.toRadians(degrees);
  }

  @Scalar
  public static double sin(double x) {
    return Math.sin(finite("sin", x));
  }

  @Scalar
  public static double cos(double x) {
    return Math.cos(finite("cos", x));
  }

  @Scalar
  public static double tan(double x) {
    return Math.tan(finite("tan", x));
  }

  @Scalar
  public static double cot(double x) {
    return 1 / Math.tan(finite("cot", x));
  }

  @Scalar
  public static double asin(double x) {
    return Math.asin(withinOne("asin", x));
  }

  @Scalar
  public static double acos(double x) {
    return Math.acos(withinOne("acos", x));
  }

  @Total
  @Scalar
  public static double atan(double x) {
    return Math.atan(x);
  }

  @Total
  @Scalar
  public static double atan2(double y, double x) {
    return Math.atan2(y, x);
  }

  @Total
  @Scalar
  public static double sinh(double x) {
    return Math.sinh(x);
  }

  @Total
  @Scalar
  public static double cosh(double x) {
    return Math.cosh(x);
  }

  @Total
  @Scalar
  public static double tanh(double x) {
    return Math.tanh(x);
  }

  @Total
  @Scalar("isnan")
  public static boolean isNan(double x) {
    return Double.isNaN(x);
  }

  @Total
  @Scalar("isinf")
  public static boolean isInfinite(double x) {
    return Double.isInfinite(x);
  }

  @Total
  @Scalar("isfinite")
  public static boolean isFinite(double x) {
    return Double.isFinite(x);
  }

  @Total
  @Scalar(
      value = {"random", "rand"},
      deterministic = false)
  public static double random() {
    return ThreadLocalRandom.current().nextDouble();
  }

  /** The same seed gives the same number. */
  @Total
  @Scalar
  public static double rand(long seed) {
    return new SplittableRandom(seed).nextDouble();
  }

  /** Which of so many equal buckets holds a value: 0 before the first, one more after the last. */
  @Scalar
  public static long widthBucket(double x, double start, double end, int buckets) {
    if (buckets <= 0 || start == end || Double.isNaN(x) || !Double.isFinite(end - start)) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT,
          "width_bucket needs a number, two different finite bounds and a positive count");
    }
    if (start < end ? x >= end : x <= end) {
      return buckets + 1L;
    }
    double place = (x - start) / (end - start) * buckets;
    return place < 0 ? 0 : Math.min(buckets, (long) place + 1);
  }

  private static double positive(double x) {
    if (x <= 0) {
      throw undefined("A logarithm", x);
    }
    return x;
  }

  private static double finite(String function, double x) {
    if (Double.isInfinite(x)) {
      throw undefined(function, x);
    }
    return x;
  }

  private static double withinOne(String function, double x) {
    if (Math.abs(x) > 1) {
      throw undefined(function, x);
    }
    return x;
  }

  /** Whether the sign is set, as it is in -0.0. */
  @Total
  @Scalar
  public static boolean signbit(double value) {
    return Double.doubleToLongBits(value) < 0;
  }

  static RangefoldException undefined(String function, Object operand) {
    return new RangefoldException(
        ErrorCode.INVALID_ARGUMENT, function + " is not defined for " + operand);
  }
}
