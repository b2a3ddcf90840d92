package io.rangefold.runtime.value;

import java.time.LocalDate;

/** The proleptic Gregorian calendar, on days since 1970-01-01. Year 0 is 1 BC. */
public final class Days {
  private static final int DAYS_PER_ERA = 146_097;
  private static final int YEARS_PER_ERA = 400;

  /** Counting from a 1 March so many eras back keeps every DATE positive and leap days last. */
  private static final long ERAS_BACK = 15_000;

  private static final long EPOCH = 719_468 + ERAS_BACK * DAYS_PER_ERA;

  /** 2^64 divided by the days of an era, rounded up. */
  private static final long PER_ERA = Long.divideUnsigned(-1, DAYS_PER_ERA) + 1;

  private Days() {}

  /** A day's year, month (1 to 12) and day of the month. */
  public record Civil(int year, int month, int day) {}

  public static Civil civil(long days) {
    long quarterDays = 4 * (days + EPOCH) + 3;
    // Each multiplier divides exactly over the range that it meets (Neri and Schneider).
    long century = Math.multiplyHigh(quarterDays, PER_ERA);
    int inCentury = (int) (quarterDays - century * DAYS_PER_ERA) | 3;
    int year = (int) ((inCentury * 2_939_745L) >>> 32);
    int fromMarch = (inCentury - 1_461 * year) >> 2;
    int month = (2_141 * fromMarch + 197_913) >> 16;
    int nextYear = (12 - month) >>> 31;
    return new Civil(
        (int) (100 * century - ERAS_BACK * YEARS_PER_ERA) + year + nextYear,
        month - 12 * nextYear,
        fromMarch - daysBefore(month) + 1);
  }

  /** The days from 1 March to a month, where January and February are 13 and 14. */
  private static int daysBefore(int month) {
    return (979 * month - 2_919) >> 5;
  }

  /** The day with these fields. A day beyond the month's end runs on into the next. */
  public static long of(long year, int month, int day) {
    int early = (month - 3) >>> 31;
    long marchYear = year - early;
    long centuries = Math.floorDiv(marchYear, 100);
    long leapDays = (marchYear >> 2) - centuries + (centuries >> 2);
    return 365 * marchYear + leapDays + daysBefore(month + 12 * early) + day - 719_469;
  }

  /** Whether the fields name a day that a DATE can hold. */
  public static boolean exists(long year, long month, long day) {
    return year == (int) year
        && month >= 1
        && month <= 12
        && day >= 1
        && day <= monthLength(year, (int) month)
        && isDate(of(year, (int) month, (int) day));
  }

  /** Whether a count of days is a finite DATE. */
  public static boolean isDate(long days) {
    return days > -Infinity.DATE && days < Infinity.DATE;
  }

  /** One quick test that two counts of days, their sum and their difference are all finite. */
  public static boolean areModerate(long one, long other) {
    return ((one + (1 << 29)) | (other + (1 << 29))) >>> 30 == 0;
  }

  static long ofBoxed(LocalDate date) {
    long days = date.toEpochDay();
    if (isDate(days)) {
      return days;
    } else if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
      return Long.signum(days) * Infinity.DATE;
    }
    throw Timestamps.outOfRange();
  }

  static LocalDate box(long date) {
    if (Infinity.isDate(date)) {
      return date < 0 ? LocalDate.MIN : LocalDate.MAX;
    }
    return LocalDate.ofEpochDay(date);
  }

  public static int monthLength(long year, int month) {
    if (month != 2) {
      return 30 + ((month + (month >> 3)) & 1);
    }
    return year % 4 == 0 && (year % 100 != 0 || year % YEARS_PER_ERA == 0) ? 29 : 28;
  }

  /** The months since the start of year 0. */
  public static long month(long days) {
    Civil date = civil(days);
    return 12L * date.year + date.month - 1;
  }

  /** The same day of another month, or that month's last. */
  public static long plusMonths(long days, long months) {
    Civil date = civil(days);
    long total = 12L * date.year + date.month - 1 + months;
    long year = Math.floorDiv(total, 12);
    int month = Math.floorMod(total, 12) + 1;
    return of(year, month, Math.min(date.day, monthLength(year, month)));
  }

  /** From 1 for Monday to 7 for Sunday. */
  public static int weekday(long days) {
    return Math.floorMod(days + 3, 7) + 1;
  }

  public static int dayOfYear(long days) {
    return (int) (days - of(civil(days).year, 1, 0));
  }

  /** The Thursday of the day's week, whose year is the week's under ISO 8601. */
  public static long thursday(long days) {
    return days + 4 - weekday(days);
  }

  public static int isoWeek(long days) {
    return (dayOfYear(thursday(days)) + 6) / 7;
  }
}
