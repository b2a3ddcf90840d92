package io.rangefold.runtime.value;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;

/**
 * Nanoseconds since 1970-01-01, which reach from 1677 to 2262. The calendar knows only
 * microseconds, so a word is taken apart into {@link #micros} and a {@link #rest}, and put together
 * again by {@link #of}. Infinities pass through all three.
 */
public final class Nanos {
  public static final int PER_MICRO = 1_000;
  public static final long PER_SECOND = 1_000_000_000;

  /** The latest finite word, which also stands for every later time. Its negation is the first. */
  public static final long LAST = Infinity.TIMESTAMP - 1;

  private static final long LAST_MICRO = LAST / PER_MICRO;

  private Nanos() {}

  /** The timestamp in microseconds, rounded down. */
  public static long micros(long nanos) {
    return Infinity.isTimestamp(nanos) ? nanos : Math.floorDiv(nanos, PER_MICRO);
  }

  /** The nanoseconds that {@link #micros} drops, from 0 to 999. */
  public static int rest(long nanos) {
    return Infinity.isTimestamp(nanos) ? 0 : Math.floorMod(nanos, PER_MICRO);
  }

  /** Whether {@link #of} succeeds. */
  public static boolean holds(long micros, int rest) {
    return (micros >= -LAST_MICRO && micros < LAST_MICRO)
        || Infinity.isTimestamp(micros)
        || (micros == LAST_MICRO && rest <= rest(LAST))
        || (micros == micros(-LAST) && rest >= rest(-LAST));
  }

  /** The word of a timestamp in microseconds, and from 0 to 999 nanoseconds more. */
  public static long of(long micros, int rest) {
    if (!holds(micros, rest)) {
      throw outOfRange();
    }
    return Infinity.isTimestamp(micros) ? micros : micros * PER_MICRO + rest;
  }

  /** As {@link #of} for a finite timestamp, in 128 bits, where it cannot overflow. */
  public static Int128 wide(long micros, int rest) {
    return new Int128(Math.multiplyHigh(micros, PER_MICRO), micros * PER_MICRO)
        .plus(Int128.of(rest));
  }

  /** The word nearest to a timestamp in microseconds. A finite timestamp gives a finite word. */
  public static long nearest(long micros) {
    if (Math.abs(micros) <= LAST_MICRO) {
      return micros * PER_MICRO;
    }
    return Infinity.isTimestamp(micros) ? micros : Long.signum(micros) * LAST;
  }

  /**
   * A word whose microseconds were moved to others. The first and the last word stand for open
   * ends, and stay where they would leave the range.
   */
  public static long moved(long nanos, long micros) {
    return Math.abs(nanos) == LAST && !holds(micros, rest(nanos)) ? nanos : of(micros, rest(nanos));
  }

  /** Adds nanoseconds, and treats the ends of the range as {@link #moved} does. */
  public static long plus(long nanos, long offset) {
    if (Timestamps.addSafely(nanos, offset)) {
      return nanos + offset;
    } else if (offset > 0 ? nanos <= LAST - offset : nanos >= -LAST - offset) {
      return Infinity.isTimestamp(nanos) ? nanos : nanos + offset;
    } else if (Math.abs(nanos) < LAST) {
      throw outOfRange();
    }
    return nanos;
  }

  public static RangefoldException outOfRange() {
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        "A timestamp with nanoseconds must lie between 1677-09-21 and 2262-04-11, or be infinite;"
            + " CAST to TIMESTAMP for other years");
  }
}
