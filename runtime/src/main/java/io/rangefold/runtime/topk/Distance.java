package io.rangefold.runtime.topk;

import io.rangefold.runtime.match.KeyRange;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Masks;
import java.io.Serializable;
import java.util.List;

/**
 * An order by the difference between a key of the right row and a pivot of the left. It is computed
 * with the query's own roundings, so that the same matches tie, but it cannot overflow.
 *
 * <p>As the key rises through the finite values, the difference never falls.
 *
 * @param divisors what a floating-point difference is then divided by, all positive
 */
public record Distance(
    Arithmetic arithmetic, List<Double> divisors, boolean absolute, boolean descending)
    implements Serializable {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_MICRO = 1_000;

  /** Below this, a microsecond more changes a double by more than four roundings do. */
  private static final long DISTINCT_MICROS = 1L << 49;

  /** What the operands count, and how their difference is rounded. */
  public enum Arithmetic {
    EXACT,
    DOUBLE,
    REAL,
    /** An interval between nanoseconds, which is rounded away from zero. */
    MICROS_OF_NANOS,
    /** The epoch of an interval between microseconds. */
    SECONDS_OF_MICROS,
    SECONDS_OF_NANOS
  }

  /** The order of the keys themselves. */
  public static Distance ofKey(boolean descending) {
    return new Distance(Arithmetic.EXACT, List.of(), false, descending);
  }

  /**
   * Whether, from any of some pivots, some keys are in the order of their values or in its reverse,
   * and tie only if they are equal. False where rounding leaves that in doubt.
   */
  public boolean followsKeys(KeyRange keys, KeyRange pivots) {
    long span = Math.max(keys.max(), pivots.max()) - Math.min(keys.min(), pivots.min());
    boolean distinct =
        arithmetic == Arithmetic.SECONDS_OF_MICROS
            && Long.compareUnsigned(span, DISTINCT_MICROS) < 0
            && divisors.size() <= 2
            && divisors.stream()
                .allMatch(divisor -> Math.abs(Math.getExponent(divisor)) < Long.SIZE);
    return (arithmetic == Arithmetic.EXACT || distinct) && !(absolute && keys.meets(pivots));
  }

  /**
   * A number that is less for a key that comes earlier, and equal for keys that tie. Doubles are
   * given as their {@linkplain DoubleOrder#key keys}.
   */
  long score(long key, long pivot) {
    long ascending;
    if (arithmetic != Arithmetic.EXACT) {
      ascending = rounded(key, pivot);
    } else {
      ascending = absolute ? magnitude(key, pivot) + Long.MIN_VALUE : key;
    }
    return descending ? ~ascending : ascending;
  }

  /** The absolute difference, as an unsigned number. */
  private static long magnitude(long key, long pivot) {
    long below = Masks.less(key, pivot);
    return ((key - pivot) ^ below) - below;
  }

  private long rounded(long key, long pivot) {
    long size = magnitude(key, pivot);
    int sign = absolute || key >= pivot ? 1 : -1;
    return switch (arithmetic) {
      case EXACT -> throw new IllegalStateException("An exact difference is not rounded");
      case DOUBLE -> divided(value(key) - value(pivot));
      case REAL -> divided((float) (value(key) - value(pivot)));
      case MICROS_OF_NANOS ->
          size == 0 ? 0 : sign * (Long.divideUnsigned(size - 1, NANOS_PER_MICRO) + 1);
      case SECONDS_OF_MICROS -> divided(sign * secondsOfMicros(size));
      case SECONDS_OF_NANOS -> divided(sign * secondsOfNanos(size, key, pivot));
    };
  }

  private static double secondsOfMicros(long micros) {
    if (micros < 0) {
      // The query fails on so long an interval.
      return Double.POSITIVE_INFINITY;
    }
    long rest = micros % Interval.MICROS_PER_DAY;
    long secondsOfDays = (micros - rest) / MICROS_PER_SECOND;
    return (double) secondsOfDays + (double) rest / MICROS_PER_SECOND;
  }

  private static double secondsOfNanos(long nanos, long key, long pivot) {
    if (nanos >= 0) {
      return (double) nanos / (MICROS_PER_SECOND * NANOS_PER_MICRO);
    }
    long micros = Math.floorDiv(key, NANOS_PER_MICRO) - Math.floorDiv(pivot, NANOS_PER_MICRO);
    return (double) Math.abs(micros) / MICROS_PER_SECOND;
  }

  private long divided(double difference) {
    double value = absolute ? Math.abs(difference) : difference;
    for (int i = 0; i < divisors.size(); i++) {
      value /= divisors.get(i);
    }
    return DoubleOrder.key(Double.doubleToRawLongBits(value));
  }

  private static double value(long key) {
    return Double.longBitsToDouble(DoubleOrder.bits(key));
  }
}
