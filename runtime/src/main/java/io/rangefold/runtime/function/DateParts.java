package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.Interval.DAYS_PER_MONTH;
import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIME;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.function.ResultRange.Rule;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** EXTRACT: {@code whole_date_part} drops the fraction that {@code date_part} keeps. */
public final class DateParts {
  private static final double SECONDS_PER_DAY = 86_400;
  private static final double DAYS_PER_YEAR = 365.25;

  /** The Julian day of 1970-01-01. As in PostgreSQL, such a day begins at midnight. */
  static final long JULIAN_EPOCH = 2_440_588;

  private DateParts() {}

  @Total(ifConstant = 0)
  @Scalar(value = "whole_date_part", internal = true, nullIfInfinite = true)
  public static long ofDate(Text part, @Sql(DATE) long date, Derived<DatePart> parsed) {
    return whole(parsed.from(part, DatePart::named), date, 0);
  }

  @Total(ifConstant = 0)
  @Scalar(value = "whole_date_part", internal = true, nullIfInfinite = true)
  public static long ofTimestamp(
      Text part, @Sql(TIMESTAMP) long time, @Nanoseconds int nanos, Derived<DatePart> parsed) {
    DatePart wanted = parsed.from(part, DatePart::named);
    long whole = whole(wanted, Timestamps.day(time), Timestamps.timeOfDay(time));
    return wanted == DatePart.NANOSECOND ? whole + nanos : whole;
  }

  @Scalar(value = "whole_date_part", internal = true, nullIfInfinite = true)
  public static long ofInstant(
      Text part,
      @Sql(TIMESTAMPTZ) long instant,
      @Nanoseconds int nanos,
      Derived<DatePart> parsed,
      Zone zone) {
    long offset = zone.offsetAt(instant);
    return switch (parsed.from(part, DatePart::named)) {
      case TIMEZONE -> offset / MICROS_PER_SECOND;
      case TIMEZONE_HOUR -> offset / MICROS_PER_HOUR;
      case TIMEZONE_MINUTE -> offset / MICROS_PER_MINUTE % 60;
      case EPOCH -> ofTimestamp(part, instant, nanos, parsed);
      default -> ofTimestamp(part, zone.toLocal(instant), nanos, parsed);
    };
  }

  @Total(ifConstant = 0)
  @Scalar(value = "whole_date_part", internal = true)
  public static long ofTime(Text part, @Sql(TIME) long time, Derived<DatePart> parsed) {
    return ofClock(parsed.from(part, DatePart::named), time, DataType.TIME);
  }

  @Total(ifConstant = 0)
  @Scalar(value = "whole_date_part", internal = true)
  @Computes(Computes.Known.INTERVAL_PART)
  public static long ofInterval(Text part, Interval interval, Derived<DatePart> parsed) {
    DatePart wanted = parsed.from(part, DatePart::named);
    int months = interval.months();
    return switch (wanted) {
      case MILLENNIUM -> months / 12_000;
      case CENTURY -> months / 1_200;
      case DECADE -> months / 120;
      case YEAR -> months / 12;
      case QUARTER -> months % 12 / 3 + 1;
      case MONTH -> months % 12;
      case WEEK -> interval.days() / 7;
      case DAY -> interval.days();
      case EPOCH -> (long) seconds(interval);
      default -> ofClock(wanted, interval.micros(), DataType.INTERVAL);
    };
  }

  /** Every part of an infinite time is infinite here; {@link #hasPart} says which count. */
  @Total(ifConstant = 0)
  @Scalar("date_part")
  @Computes(Computes.Known.DATE_PART)
  public static double exactlyOfTimestamp(
      Text part, @Sql(TIMESTAMP) long time, @Nanoseconds int nanos, Derived<DatePart> parsed) {
    DatePart wanted = parsed.from(part, DatePart::named);
    if (Infinity.isTimestamp(time)) {
      return (double) time * Double.POSITIVE_INFINITY;
    } else if (wanted == DatePart.SECOND || wanted == DatePart.MILLISECOND) {
      return exactly(wanted, Math.floorMod(time, MICROS_PER_MINUTE), nanos);
    } else if (wanted == DatePart.JULIAN) {
      return (double) (Timestamps.day(time) + JULIAN_EPOCH)
          + (double) Timestamps.timeOfDay(time) / MICROS_PER_DAY;
    }
    return wanted == DatePart.EPOCH
        ? exactly(wanted, time, nanos)
        : (double) ofTimestamp(part, time, nanos, parsed);
  }

  @Scalar("date_part")
  @Computes(Computes.Known.DATE_PART)
  public static double exactlyOfInstant(
      Text part,
      @Sql(TIMESTAMPTZ) long instant,
      @Nanoseconds int nanos,
      Derived<DatePart> parsed,
      Zone zone) {
    DatePart wanted = parsed.from(part, DatePart::named);
    return wanted.hasFraction() || Infinity.isTimestamp(instant)
        ? exactlyOfTimestamp(
            part, wanted == DatePart.EPOCH ? instant : zone.toLocal(instant), nanos, parsed)
        : (double) ofInstant(part, instant, nanos, parsed, zone);
  }

  @Total(ifConstant = 0)
  public static boolean hasPart(Text part, @Sql(TIMESTAMP) long time, Derived<DatePart> parsed) {
    return !Infinity.isTimestamp(time) || parsed.from(part, DatePart::named).isContinuous();
  }

  @Total(ifConstant = 0)
  @Scalar("date_part")
  @Computes(Computes.Known.DATE_PART)
  public static double exactlyOfTime(Text part, @Sql(TIME) long time, Derived<DatePart> parsed) {
    DatePart wanted = parsed.from(part, DatePart::named);
    return wanted.hasFraction() && wanted != DatePart.JULIAN
        ? exactly(wanted, time, 0)
        : (double) ofTime(part, time, parsed);
  }

  @Total(ifConstant = 0)
  @Scalar("date_part")
  @Computes(Computes.Known.DATE_PART)
  public static double exactlyOfInterval(Text part, Interval interval, Derived<DatePart> parsed) {
    DatePart wanted = parsed.from(part, DatePart::named);
    if (wanted == DatePart.EPOCH) {
      return seconds(interval);
    }
    return wanted.hasFraction() && wanted != DatePart.JULIAN
        ? exactly(wanted, interval.micros(), 0)
        : (double) ofInterval(part, interval, parsed);
  }

  /** There is no year 0. */
  @Total
  @ResultRange(Rule.RISES_WITH_DATE)
  public static long year(long day) {
    long year = Days.civil(day).year();
    return year > 0 ? year : year - 1;
  }

  @Total
  @ResultRange(min = 1, max = 4)
  public static long quarter(long day) {
    return (month(day) + 2) / 3;
  }

  @Total
  @ResultRange(min = 1, max = 12)
  public static long month(long day) {
    return Days.civil(day).month();
  }

  @Total
  @ResultRange(min = 1, max = 31)
  public static long dayOfMonth(long day) {
    return Days.civil(day).day();
  }

  @Total
  @ResultRange(min = 0, max = 6)
  public static long dayOfWeek(long day) {
    return Math.floorMod(day + 4, 7);
  }

  @Total
  @ResultRange(min = 0, max = 23)
  public static long hour(long timestamp) {
    return Timestamps.timeOfDay(timestamp) / MICROS_PER_HOUR;
  }

  @Total
  @ResultRange(min = 0, max = 59)
  public static long minute(long timestamp) {
    return Timestamps.timeOfDay(timestamp) / MICROS_PER_MINUTE % 60;
  }

  static long whole(DatePart part, long day, long time) {
    return switch (part) {
      case ERA -> year(day) > 0 ? 1 : 0;
      case MILLENNIUM -> ordinal(Days.civil(day).year(), 1_000);
      case CENTURY -> ordinal(Days.civil(day).year(), 100);
      case DECADE -> Math.floorDiv(Days.civil(day).year(), 10);
      case YEAR -> year(day);
      case QUARTER -> quarter(day);
      case MONTH -> month(day);
      case WEEK -> Days.isoWeek(day);
      case DAY -> dayOfMonth(day);
      case DOW -> dayOfWeek(day);
      case ISODOW -> Days.weekday(day);
      case DOY -> Days.dayOfYear(day);
      case ISOYEAR -> year(Days.thursday(day));
      case YEARWEEK -> {
        long year = year(Days.thursday(day));
        yield 100 * year + Long.signum(year) * (long) Days.isoWeek(day);
      }
      case JULIAN -> day + JULIAN_EPOCH;
      case EPOCH -> day * (MICROS_PER_DAY / MICROS_PER_SECOND) + time / MICROS_PER_SECOND;
      default -> ofClock(part, time, DataType.TIMESTAMP);
    };
  }

  private static long ofClock(DatePart part, long micros, DataType type) {
    return switch (part) {
      case HOUR -> micros / MICROS_PER_HOUR;
      case MINUTE -> micros / MICROS_PER_MINUTE % 60;
      case SECOND -> micros % MICROS_PER_MINUTE / MICROS_PER_SECOND;
      case MILLISECOND -> micros % MICROS_PER_MINUTE / MICROS_PER_MILLI;
      case MICROSECOND -> micros % MICROS_PER_MINUTE;
      case NANOSECOND -> micros % MICROS_PER_MINUTE * Nanos.PER_MICRO;
      case EPOCH -> micros / MICROS_PER_SECOND;
      default -> throw part.missingFrom(type);
    };
  }

  private static double exactly(DatePart part, long micros, int nanos) {
    long counted = part == DatePart.EPOCH ? micros : micros % MICROS_PER_MINUTE;
    long unit = part == DatePart.MILLISECOND ? MICROS_PER_MILLI : MICROS_PER_SECOND;
    return nanos == 0
        ? (double) counted / unit
        : (double) Nanos.of(counted, nanos) / (unit * Nanos.PER_MICRO);
  }

  /** Periods of so many years count from 1 after Christ, and from -1 before. */
  private static int ordinal(int year, int years) {
    return year > 0 ? (year - 1) / years + 1 : year / years - 1;
  }

  private static double seconds(Interval interval) {
    int years = interval.months() / 12;
    double days = years * DAYS_PER_YEAR + interval.months() % 12 * DAYS_PER_MONTH + interval.days();
    return days * SECONDS_PER_DAY + (double) interval.micros() / MICROS_PER_SECOND;
  }
}
