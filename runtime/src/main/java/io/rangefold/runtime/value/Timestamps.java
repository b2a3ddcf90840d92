package io.rangefold.runtime.value;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Interval;
import java.time.Instant;

/**
 * Arithmetic on microseconds since 1970-01-01. A result that 64 bits cannot hold is an error. Only
 * a method that says so takes an infinite timestamp.
 */
public final class Timestamps {
  public static final long MICROS_PER_MILLI = 1_000;
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  private static final long LAST_DAY = Long.MAX_VALUE / MICROS_PER_DAY;

  private Timestamps() {}

  public static long day(long timestamp) {
    return Math.floorDiv(timestamp, MICROS_PER_DAY);
  }

  public static long timeOfDay(long timestamp) {
    return Math.floorMod(timestamp, MICROS_PER_DAY);
  }

  public static long of(long day, long timeOfDay) {
    return finite(scaled(day, MICROS_PER_DAY, timeOfDay));
  }

  /** The midnight that begins a DATE, which may be infinite. */
  public static long ofDate(long date) {
    if (date >= -LAST_DAY && date <= LAST_DAY) {
      return date * MICROS_PER_DAY;
    }
    return Infinity.isDate(date) ? Long.signum(date) * Infinity.TIMESTAMP : of(date, 0);
  }

  /** The DATE of a timestamp, which may be infinite. */
  public static long toDate(long timestamp) {
    // One test passes the usual timestamps, which are finite and need no rounding down.
    if (timestamp + 1 > 0) {
      return timestamp / MICROS_PER_DAY;
    }
    return Infinity.isTimestamp(timestamp)
        ? Long.signum(timestamp) * Infinity.DATE
        : day(timestamp);
  }

  /** Drops what is finer than a microsecond. */
  public static long of(Instant instant) {
    return finite(
        scaled(instant.getEpochSecond(), MICROS_PER_SECOND, instant.getNano() / Nanos.PER_MICRO));
  }

  /** Checks that a computed timestamp has not run into the words of the infinities. */
  public static long finite(long timestamp) {
    if (timestamp <= -Infinity.TIMESTAMP || timestamp == Infinity.TIMESTAMP) {
      throw outOfRange();
    }
    return timestamp;
  }

  public static Instant toInstant(long timestamp) {
    return Instant.ofEpochSecond(
        Math.floorDiv(timestamp, MICROS_PER_SECOND),
        Math.floorMod(timestamp, MICROS_PER_SECOND) * Nanos.PER_MICRO);
  }

  /** {@code count * unit + rest}. */
  public static long scaled(long count, long unit, long rest) {
    Int128 total = new Int128(Math.multiplyHigh(count, unit), count * unit).plus(Int128.of(rest));
    if (!total.isLong()) {
      throw outOfRange();
    }
    return total.low();
  }

  public static long sum(long left, long right) {
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0) {
      throw outOfRange();
    }
    return sum;
  }

  /** Whether two words are so far from the ends that their sum is sure to be finite. */
  static boolean addSafely(long timestamp, long offset) {
    return timestamp + (1L << 62) >= 0 && (offset + (1L << 61)) >>> 62 == 0;
  }

  /** An infinite timestamp stays as it is. */
  public static long plusMicros(long timestamp, long micros) {
    if (addSafely(timestamp, micros)) {
      return timestamp + micros;
    }
    return Infinity.isTimestamp(timestamp) ? timestamp : finite(sum(timestamp, micros));
  }

  /**
   * Adds the months, then the days, then the microseconds, to a time on the wall clock. An infinite
   * one stays as it is.
   */
  public static long add(long timestamp, int months, int days, long micros) {
    if (Infinity.isTimestamp(timestamp)) {
      return timestamp;
    }
    long day = months == 0 ? day(timestamp) : Days.plusMonths(day(timestamp), months);
    return of(day + days + day(micros), timeOfDay(timestamp) + timeOfDay(micros));
  }

  public static long add(long timestamp, Interval interval) {
    return add(timestamp, interval.months(), interval.days(), interval.micros());
  }

  /** Adds to an instant: months and days on the zone's wall clock, the rest as elapsed time. */
  public static long add(long instant, Interval interval, Zone zone) {
    long moved =
        interval.highWord() == 0
            ? instant
            : zone.toInstant(add(zone.toLocal(instant), interval.months(), interval.days(), 0));
    return plusMicros(moved, interval.micros());
  }

  public static RangefoldException outOfRange() {
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE, "The date, time or interval is out of range");
  }
}
