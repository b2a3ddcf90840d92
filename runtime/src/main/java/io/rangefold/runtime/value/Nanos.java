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

  /** The latest finite word. Its negation is the earliest. */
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

  /** The word nearest to a timestamp in microseconds. A finite timestamp gives a finite word. */
  public static long nearest(long micros) {
    if (Math.abs(micros) <= LAST_MICRO) {
      return micros * PER_MICRO;
    }
    return Infinity.isTimestamp(micros) ? micros : Long.signum(micros) * LAST;
  }

  public static RangefoldException outOfRange() {
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        "A timestamp with nanoseconds must lie between 1677-09-21 and 2262-04-11, or be infinite;"
            + " CAST to TIMESTAMP for other years");
  }
}
