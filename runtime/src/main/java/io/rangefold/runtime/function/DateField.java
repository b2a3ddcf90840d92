package io.rangefold.runtime.function;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Nanos;
import java.util.List;

/** What one code of a format for dates and times stands for. */
public enum DateField {
  /** Negative before Christ. There is no year 0. */
  YEAR(4),
  YEAR_OF_ERA(4),
  /** The year of the era, with a comma before its last three digits. */
  GROUPED_YEAR(4),
  ISO_YEAR(4),
  ISO_YEAR_OF_ERA(4),
  /** 0 before Christ, else 1. */
  ERA(1),
  CENTURY(2),
  QUARTER(1),
  MONTH(2),
  ISO_WEEK(2),
  /** From 1, in sevens from the first day. */
  WEEK_OF_YEAR(2),
  WEEK_OF_MONTH(1),
  /** From 1 for the week that the year's first Sunday begins. */
  SUNDAY_WEEK(2),
  MONDAY_WEEK(2),
  DAY(2),
  DAY_OF_YEAR(3),
  ISO_DAY_OF_YEAR(3),
  JULIAN_DAY(1),
  /** From 0 for Sunday. */
  WEEKDAY(1),
  /** From 1 for Sunday. */
  WEEKDAY_FROM_ONE(1),
  ISO_WEEKDAY(1),
  HOUR(2),
  HOUR_OF_HALF(2),
  /** 0 before noon, else 1. */
  HALF(1),
  MINUTE(2),
  SECOND(2),
  SECOND_OF_DAY(1),
  /** The fraction of the second, in nanoseconds. */
  FRACTION(9),
  /** The same, except that reading rounds it to the width of its code. */
  ROUNDED_FRACTION(9);

  private static final List<String> MONTHS =
      List.of(
          " January February March April May June July August September October November December"
              .split(" ", -1));
  private static final List<String> WEEKDAYS =
      List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");

  /** How many digits a code pads it to, unless the code says otherwise. */
  final int digits;

  DateField(int digits) {
    this.digits = digits;
  }

  /** The years are listed first. */
  boolean isYear() {
    return compareTo(ERA) < 0;
  }

  /** The fields of the clock are listed last. */
  boolean readsClock() {
    return compareTo(HOUR) >= 0;
  }

  boolean isFraction() {
    return this == FRACTION || this == ROUNDED_FRACTION;
  }

  /** The English names, by value. */
  public List<String> names() {
    return switch (this) {
      case MONTH -> MONTHS;
      case WEEKDAY -> WEEKDAYS;
      case ERA -> List.of("BC", "AD");
      default -> List.of("AM", "PM");
    };
  }

  /** The value of a field of the calendar. */
  long ofDay(long day) {
    return switch (this) {
      case YEAR -> withoutZero(Days.civil(day).year());
      case YEAR_OF_ERA, GROUPED_YEAR -> Math.abs(withoutZero(Days.civil(day).year()));
      case ISO_YEAR -> YEAR.ofDay(Days.thursday(day));
      case ISO_YEAR_OF_ERA -> YEAR_OF_ERA.ofDay(Days.thursday(day));
      case ERA -> YEAR.ofDay(day) > 0 ? 1 : 0;
      case CENTURY -> Long.signum(YEAR.ofDay(day)) * ((YEAR_OF_ERA.ofDay(day) + 99) / 100);
      case QUARTER -> (MONTH.ofDay(day) + 2) / 3;
      case MONTH -> Days.civil(day).month();
      case ISO_WEEK -> Days.isoWeek(day);
      case WEEK_OF_YEAR -> (Days.dayOfYear(day) + 6) / 7;
      case WEEK_OF_MONTH -> (DAY.ofDay(day) + 6) / 7;
      case SUNDAY_WEEK -> (Days.dayOfYear(day) + 6 - WEEKDAY.ofDay(day)) / 7;
      case MONDAY_WEEK -> (Days.dayOfYear(day) + 7 - Days.weekday(day)) / 7;
      case DAY -> Days.civil(day).day();
      case DAY_OF_YEAR -> Days.dayOfYear(day);
      case ISO_DAY_OF_YEAR -> 7L * (Days.isoWeek(day) - 1) + Days.weekday(day);
      case JULIAN_DAY -> day + DateParts.JULIAN_EPOCH;
      case WEEKDAY -> Days.weekday(day) % 7;
      case WEEKDAY_FROM_ONE -> WEEKDAY.ofDay(day) + 1;
      case ISO_WEEKDAY -> Days.weekday(day);
      default -> throw new IllegalStateException(this + " is read from the clock");
    };
  }

  /** The value of a field of the clock, at a time that in an interval may have any size. */
  long ofClock(long micros, long nanos) {
    return switch (this) {
      case HOUR -> micros / MICROS_PER_HOUR;
      case HOUR_OF_HALF -> {
        long hour = micros / MICROS_PER_HOUR % 12;
        yield hour == 0 ? 12 : hour;
      }
      case HALF -> micros / MICROS_PER_HOUR % 24 >= 12 ? 1 : 0;
      case MINUTE -> micros / MICROS_PER_MINUTE % 60;
      case SECOND -> micros / MICROS_PER_SECOND % 60;
      case SECOND_OF_DAY -> micros / MICROS_PER_SECOND;
      case FRACTION, ROUNDED_FRACTION -> micros % MICROS_PER_SECOND * Nanos.PER_MICRO + nanos;
      default -> throw new IllegalStateException(this + " is read from the calendar");
    };
  }

  long ofInterval(Interval interval) {
    long months = interval.months();
    return switch (this) {
      case YEAR_OF_ERA, GROUPED_YEAR -> months / 12;
      case CENTURY -> months / 1_200;
      case QUARTER -> (months % 12 - 1) / 3 + 1;
      case MONTH -> months % 12;
      case WEEK_OF_YEAR -> (DAY_OF_YEAR.ofInterval(interval) - 1) / 7 + 1;
      case WEEK_OF_MONTH -> (interval.days() - 1L) / 7 + 1;
      case DAY -> interval.days();
      case DAY_OF_YEAR -> months * Interval.DAYS_PER_MONTH + interval.days();
      default -> {
        if (!readsClock()) {
          throw notInInterval();
        }
        yield ofClock(interval.micros(), 0);
      }
    };
  }

  static RangefoldException notInInterval() {
    return new RangefoldException(
        ErrorCode.INVALID_DATETIME,
        "The format has a pattern that needs a date or a time zone, and an INTERVAL or TIME has neither");
  }

  private static long withoutZero(long year) {
    return year > 0 ? year : year - 1;
  }
}
