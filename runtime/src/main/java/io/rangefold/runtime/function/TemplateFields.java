package io.rangefold.runtime.function;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Scanner;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;
import java.util.EnumSet;

/**
 * Makes a time of the fields that a {@link TemplateReader} found, by PostgreSQL's rules. A field of
 * the date that is 0 counts as absent, and the year is 1 BC unless it is given.
 */
final class TemplateFields {
  static final long ABSENT = Scanner.NO_OFFSET;

  private static final int MAX_WEEKS = 53;
  private static final int MAX_OFFSET_HOURS = 15;

  private static final EnumSet<DateField> ISO =
      EnumSet.of(
          DateField.ISO_YEAR_OF_ERA,
          DateField.ISO_WEEK,
          DateField.ISO_DAY_OF_YEAR,
          DateField.ISO_WEEKDAY);
  private static final EnumSet<DateField> GREGORIAN =
      EnumSet.of(
          DateField.YEAR_OF_ERA,
          DateField.GROUPED_YEAR,
          DateField.MONTH,
          DateField.WEEK_OF_YEAR,
          DateField.WEEK_OF_MONTH,
          DateField.DAY,
          DateField.DAY_OF_YEAR,
          DateField.WEEKDAY_FROM_ONE);

  private final FieldValues values = new FieldValues();
  private boolean iso;
  private boolean gregorian;
  private boolean twelveHours;
  private int yearWidth;
  private long fraction;
  private boolean behind;
  private long offset;

  void clear() {
    values.clear();
    iso = false;
    gregorian = false;
    twelveHours = false;
    yearWidth = 0;
    fraction = 0;
    behind = false;
    offset = ABSENT;
  }

  /**
   * Takes a number that had so many characters. Returns false if an earlier field contradicts it.
   */
  boolean setNumber(Digits digits, long value, int length) {
    DateField field = digits.field();
    int width = digits.width();
    if (field.isFraction()) {
      addFraction(digits, value, length);
      return true;
    } else if (field.isYear()) {
      yearWidth = width;
      return set(field, width < field.digits && length < field.digits ? near2020(value) : value);
    }
    return set(field, value);
  }

  /** Returns false if an earlier field contradicts this one. */
  boolean set(DateField field, long value) {
    iso |= ISO.contains(field);
    gregorian |= GREGORIAN.contains(field);
    twelveHours |= field == DateField.HOUR_OF_HALF || field == DateField.HALF;
    if (iso && gregorian) {
      throw new RangefoldException(
          ErrorCode.INVALID_DATETIME, "A format cannot mix ISO week dates with Gregorian dates");
    }
    return switch (field) {
      case QUARTER -> true;
      case ISO_YEAR_OF_ERA, GROUPED_YEAR -> values.set(DateField.YEAR_OF_ERA, value);
      case HOUR_OF_HALF -> values.set(DateField.HOUR, value);
      default -> values.set(field, value);
    };
  }

  /** The fractions of one text add up, as in {@code SS.MS.US}. */
  private void addFraction(Digits digits, long value, int length) {
    int all = DateField.FRACTION.digits;
    int longest =
        digits.field() == DateField.FRACTION ? digits.width() : digits.hasNanos() ? all : 6;
    if (value < 0 || length > longest) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          "The fraction of a second is negative, or too long for its pattern; FF9 reads nine digits");
    }
    long unit = Decimals.power(all - digits.width());
    fraction += (value * Decimals.power(all - length) + unit / 2) / unit * unit;
  }

  private static long near2020(long year) {
    if (year < 100) {
      return year + (year < 70 ? 2_000 : 1_900);
    }
    return year + (year < 520 ? 2_000 : 1_000);
  }

  boolean setOffset(long micros) {
    behind = micros < 0;
    offset = Math.abs(micros);
    return micros != ABSENT;
  }

  boolean setOffsetHours(boolean isBehind, long hours) {
    behind = isBehind;
    return addOffset(hours, MAX_OFFSET_HOURS, MICROS_PER_HOUR);
  }

  boolean setOffsetMinutes(long minutes) {
    return addOffset(minutes, 59, MICROS_PER_MINUTE);
  }

  private boolean addOffset(long count, long most, long unit) {
    if (count == ABSENT) {
      return false;
    } else if (count < 0 || count > most) {
      throw Timestamps.outOfRange();
    }
    offset = (offset == ABSENT ? 0 : offset) + count * unit;
    return true;
  }

  /** The instant in microseconds, on the zone's clock unless the text gave an offset. */
  long instant(Zone zone) {
    long local = Timestamps.of(day(), time());
    return offset == ABSENT
        ? zone.toInstant(local)
        : Timestamps.plusMicros(local, behind ? offset : -offset);
  }

  /** The nanoseconds beyond the microseconds of {@link #time}. */
  int nanos() {
    return (int) (fraction % Nanos.PER_MICRO);
  }

  /** The microseconds since midnight. */
  long time() {
    long seconds = get(DateField.SECOND_OF_DAY, 0);
    long hour = get(DateField.HOUR, seconds / 3_600);
    if (twelveHours) {
      if (hour < 1 || hour > 12) {
        throw new RangefoldException(
            ErrorCode.INVALID_DATETIME, "There is no hour " + hour + " on the 12-hour clock");
      }
      hour = hour % 12 + 12 * get(DateField.HALF, 0);
    }
    if (fraction > Nanos.PER_SECOND) {
      throw Timestamps.outOfRange();
    }
    long minute = get(DateField.MINUTE, seconds / 60 % 60);
    return DateValues.makeTime(hour, minute, (double) get(DateField.SECOND, seconds % 60))
        + fraction / Nanos.PER_MICRO;
  }

  long day() {
    long year = year();
    long week = get(DateField.ISO_WEEK, 0);
    long weekOfYear = get(DateField.WEEK_OF_YEAR, 0);
    long dayOfYear = weekOfYear != 0 ? 7 * weekOfYear - 6 : get(DateField.DAY_OF_YEAR, 0);
    if (week != 0) {
      return isoDay(year, 7 * (week - 1) + Math.max(1, values.weekday()));
    } else if (get(DateField.ISO_DAY_OF_YEAR, 0) != 0) {
      return isoDay(requireYear(year), get(DateField.ISO_DAY_OF_YEAR, 0));
    }
    Days.Civil base = new Days.Civil(0, 1, 1);
    if (get(DateField.JULIAN_DAY, 0) != 0) {
      base = Days.civil(date(get(DateField.JULIAN_DAY, 0) - DateParts.JULIAN_EPOCH));
      year = base.year();
    } else if (dayOfYear != 0) {
      long newYear = date(requireYear(year), 1, 1);
      base = Days.civil(date(newYear + dayOfYear - 1));
      if (base.year() != year) {
        throw Timestamps.outOfRange();
      }
    }
    long weekOfMonth = get(DateField.WEEK_OF_MONTH, 0);
    return date(
        year,
        get(DateField.MONTH, base.month()),
        weekOfMonth != 0 ? 7 * weekOfMonth - 6 : get(DateField.DAY, base.day()));
  }

  /** Counted so that 0 is 1 BC. A century completes a year of one or two digits. */
  private long year() {
    long sign = values.get(DateField.ERA, 1) == 0 ? -1 : 1;
    long year = get(DateField.YEAR_OF_ERA, 0);
    long century = sign * get(DateField.CENTURY, 0);
    if (century != 0 && (year == 0 || yearWidth <= 2)) {
      long within = year == 0 ? (century > 0 ? 1 : 100) : Math.floorMod(year - 1, 100) + 1;
      year = Long.signum(century) * (100 * (Math.abs(century) - 1) + within);
    } else {
      year *= sign;
    }
    return year < 0 ? year + 1 : year;
  }

  private long requireYear(long year) {
    if (get(DateField.YEAR_OF_ERA, get(DateField.CENTURY, 0)) == 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_DATETIME, "A day of the year names no date without its year");
    }
    return year;
  }

  private static long isoDay(long year, long dayOfYear) {
    if (dayOfYear < 1 || dayOfYear > 7 * MAX_WEEKS) {
      throw Timestamps.outOfRange();
    }
    return date(FieldValues.firstIsoDay(date(year, 1, 1)) + dayOfYear - 1);
  }

  private static long date(long year, long month, long day) {
    return DateValues.makeDate(year > 0 ? year : year - 1, month, day);
  }

  private static long date(long day) {
    if (!Days.isDate(day)) {
      throw Timestamps.outOfRange();
    }
    return day;
  }

  private long get(DateField field, long otherwise) {
    long value = values.get(field, 0);
    return value == 0 ? otherwise : value;
  }
}
