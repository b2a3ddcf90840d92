package io.rangefold.runtime.function;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import java.util.List;

/** What one code of a {@link DateFormat} stands for. */
public enum DateField {
  YEAR(4),
  YEAR_OF_CENTURY(2),
  ISO_YEAR(4),
  QUARTER(1),
  MONTH(2),
  ISO_WEEK(2),
  SUNDAY_WEEK(2),
  MONDAY_WEEK(2),
  DAY(2),
  DAY_OF_YEAR(3),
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
  MILLISECOND(3),
  MICROSECOND(6),
  /** From UTC, as {@code +02} or {@code +05:30}. */
  OFFSET(0);

  private static final List<String> MONTHS =
      List.of(
          " January February March April May June July August September October November December"
              .split(" ", -1));
  private static final List<String> WEEKDAYS =
      List.of("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday");

  final int digits;

  DateField(int digits) {
    this.digits = digits;
  }

  /** The fields of the clock are listed last. */
  boolean readsClock() {
    return compareTo(HOUR) >= 0;
  }

  /** The English names, by value. */
  public List<String> names() {
    return this == MONTH ? MONTHS : this == WEEKDAY ? WEEKDAYS : List.of("AM", "PM");
  }

  long of(long day, long time) {
    return switch (this) {
      case YEAR -> DateParts.year(day);
      case YEAR_OF_CENTURY -> Math.abs(YEAR.of(day, time) % 100);
      case ISO_YEAR -> DateParts.whole(DatePart.ISOYEAR, day, time);
      case QUARTER -> DateParts.quarter(day);
      case MONTH -> DateParts.month(day);
      case ISO_WEEK -> DateParts.whole(DatePart.WEEK, day, time);
      case SUNDAY_WEEK -> (DAY_OF_YEAR.of(day, time) + 6 - WEEKDAY.of(day, time)) / 7;
      case MONDAY_WEEK -> (DAY_OF_YEAR.of(day, time) + 7 - ISO_WEEKDAY.of(day, time)) / 7;
      case DAY -> DateParts.dayOfMonth(day);
      case DAY_OF_YEAR -> DateParts.whole(DatePart.DOY, day, time);
      case WEEKDAY -> DateParts.dayOfWeek(day);
      case WEEKDAY_FROM_ONE -> WEEKDAY.of(day, time) + 1;
      case ISO_WEEKDAY -> DateParts.whole(DatePart.ISODOW, day, time);
      case HOUR -> DateParts.hour(time);
      case HOUR_OF_HALF -> (HOUR.of(day, time) + 11) % 12 + 1;
      case HALF -> HOUR.of(day, time) / 12;
      case MINUTE -> DateParts.minute(time);
      case SECOND -> DateParts.whole(DatePart.SECOND, day, time);
      case MILLISECOND -> time % MICROS_PER_SECOND / MICROS_PER_MILLI;
      case MICROSECOND -> time % MICROS_PER_SECOND;
      case OFFSET -> throw new IllegalStateException("The wall clock does not tell its offset");
    };
  }
}
