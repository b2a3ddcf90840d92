package io.rangefold.runtime.type;

/** An INTERVAL. In comparisons a month is 30 days and a day 24 hours, as in PostgreSQL. */
public record Interval(int months, int days, long micros) {
  public static final long MICROS_PER_DAY = 86_400_000_000L;
  public static final int DAYS_PER_MONTH = 30;

  public static Interval ofWords(long high, long low) {
    return new Interval(months(high), days(high), low);
  }

  public long highWord() {
    return highWord(months, days);
  }

  public static long highWord(int months, int days) {
    return (long) months << 32 | Integer.toUnsignedLong(days);
  }

  public static int months(long high) {
    return (int) (high >> 32);
  }

  public static int days(long high) {
    return (int) high;
  }

  /** The major part of the interval's place in order: its length in whole days, rounded down. */
  public static long orderDays(long high, long low) {
    return (long) months(high) * DAYS_PER_MONTH + days(high) + Math.floorDiv(low, MICROS_PER_DAY);
  }

  /** The minor part of the interval's place in order: what remains after {@link #orderDays}. */
  public static long orderMicros(long low) {
    return Math.floorMod(low, MICROS_PER_DAY);
  }
}
