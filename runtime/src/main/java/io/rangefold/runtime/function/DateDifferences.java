package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIME;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.function.ResultRange.Rule;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Int128;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TimeUnit;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/**
 * The time between two dates or times. An interval has no nanoseconds, and is rounded away from
 * zero, so that it keeps the sign of the exact difference.
 */
public final class DateDifferences {
  private DateDifferences() {}

  @Scalar("-")
  @ResultRange(Rule.DIFFERENCE)
  public static int daysBetween(@Sql(DATE) long end, @Sql(DATE) long start) {
    if (Days.areModerate(end, start)) {
      return (int) (end - start);
    } else if (Infinity.isDate(end) || Infinity.isDate(start)) {
      throw infinite();
    }
    return DateArithmetic.toInt(end - start);
  }

  @Scalar("-")
  public static Interval between(
      @Sql(TIMESTAMP) long end,
      @Sql(TIMESTAMP) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos) {
    requireFinite(end, start);
    long micros = DateArithmetic.minus(end, start);
    if (endNanos != startNanos) {
      int sign = endNanos > startNanos ? 1 : -1;
      micros += Long.signum(micros) == -sign ? 0 : sign;
    }
    return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
  }

  @Scalar("-")
  public static Interval betweenInstants(
      @Sql(TIMESTAMPTZ) long end,
      @Sql(TIMESTAMPTZ) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos) {
    return between(end, start, endNanos, startNanos);
  }

  @Total
  @Scalar("-")
  public static Interval betweenTimes(@Sql(TIME) long end, @Sql(TIME) long start) {
    return new Interval(0, 0, end - start);
  }

  /** The difference of two timestamps without nanoseconds, or of two times of day. */
  public static long microsBetween(long end, long start) {
    requireFinite(end, start);
    return DateArithmetic.minus(end, start);
  }

  /** The days or microseconds by which a time is past a multiple of some, counted from 1970. */
  @Total
  public static long pastMultiple(long time, long unit) {
    return Math.floorMod(time, unit);
  }

  /** The exact difference, which is the digits of a DECIMAL of microseconds with three places. */
  public static Int128 nanosBetween(
      @Sql(TIMESTAMP) long end,
      @Sql(TIMESTAMP) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos) {
    requireFinite(end, start);
    return Nanos.wide(end, endNanos).plus(Nanos.wide(start, startNanos).negate());
  }

  /** An interval's length as it counts in comparisons, in the unit of {@link #nanosBetween}. */
  @Total
  public static Int128 nanosOf(Interval interval) {
    long days = Interval.orderDays(interval.highWord(), 0);
    return Int128.of(days)
        .times(Int128.of(MICROS_PER_DAY * Nanos.PER_MICRO))
        .plus(Nanos.wide(interval.micros(), 0));
  }

  /** The planner turns a bound on this into one on the times, and relies on how it rounds. */
  @Computes(Computes.Known.SECONDS_BETWEEN)
  public static double secondsBetween(
      @Sql(TIMESTAMP) long end,
      @Sql(TIMESTAMP) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos) {
    Int128 nanos = nanosBetween(end, start, endNanos, startNanos);
    return nanos.isLong()
        ? (double) nanos.low() / Nanos.PER_SECOND
        : (double) DateArithmetic.minus(end, start) / MICROS_PER_SECOND;
  }

  /** How many boundaries of a unit lie after the start and up to the end. */
  @Scalar(
      value = {"date_diff", "datediff"},
      nullIfInfinite = true)
  @Computes(Computes.Known.DATE_DIFFERENCE)
  public static long dateDiff(
      Text unit,
      @Sql(TIMESTAMP) long start,
      @Sql(TIMESTAMP) long end,
      @Nanoseconds int startNanos,
      @Nanoseconds int endNanos,
      Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period.micros() > 0) {
      return DateArithmetic.minus(
          Math.floorDiv(end, period.micros()), Math.floorDiv(start, period.micros()));
    } else if (period == TimeUnit.NANOSECOND) {
      return Timestamps.scaled(
          DateArithmetic.minus(end, start), Nanos.PER_MICRO, endNanos - startNanos);
    }
    long first = Timestamps.day(start);
    long last = Timestamps.day(end);
    return period.days() > 0
        ? (last - first) / period.days()
        : Math.floorDiv(Days.month(last), period.months())
            - Math.floorDiv(Days.month(first), period.months());
  }

  @Scalar(
      value = {"date_diff", "datediff"},
      nullIfInfinite = true)
  @Computes(Computes.Known.DATE_DIFFERENCE)
  public static long diffInstants(
      Text unit,
      @Sql(TIMESTAMPTZ) long start,
      @Sql(TIMESTAMPTZ) long end,
      @Nanoseconds int startNanos,
      @Nanoseconds int endNanos,
      Derived<TimeUnit> parsed,
      Zone zone) {
    long localStart = zone.toLocal(start);
    boolean elapsed = parsed.from(unit, TimeUnit::named).isElapsed();
    long localEnd = elapsed ? Timestamps.plusMicros(end, localStart - start) : zone.toLocal(end);
    return dateDiff(unit, localStart, localEnd, startNanos, endNanos, parsed);
  }

  /** How many whole units can be added to the earlier time without passing the later one. */
  @Scalar(
      value = {"date_sub", "datesub", "timestampdiff"},
      nullIfInfinite = true)
  @Computes(Computes.Known.WHOLE_UNITS)
  public static long wholeUnits(
      Text unit,
      @Sql(TIMESTAMP) long start,
      @Sql(TIMESTAMP) long end,
      @Nanoseconds int startNanos,
      @Nanoseconds int endNanos,
      Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period == TimeUnit.NANOSECOND) {
      return dateDiff(unit, start, end, startNanos, endNanos, parsed);
    }
    return isBefore(end, endNanos, start, startNanos)
        ? -wholeUnits(period, end, startNanos < endNanos ? start - 1 : start)
        : wholeUnits(period, start, endNanos < startNanos ? end - 1 : end);
  }

  private static long wholeUnits(TimeUnit period, long earlier, long later) {
    if (period.months() == 0) {
      return DateArithmetic.minus(later, earlier) / Timestamps.of(period.days(), period.micros());
    }
    int months = (int) (Days.month(Timestamps.day(later)) - Days.month(Timestamps.day(earlier)));
    return (Timestamps.add(earlier, months, 0, 0) > later ? months - 1 : months) / period.months();
  }

  @Scalar(
      value = {"date_sub", "datesub", "timestampdiff"},
      nullIfInfinite = true)
  @Computes(Computes.Known.WHOLE_UNITS)
  public static long wholeUnitsOfInstants(
      Text unit,
      @Sql(TIMESTAMPTZ) long start,
      @Sql(TIMESTAMPTZ) long end,
      @Nanoseconds int startNanos,
      @Nanoseconds int endNanos,
      Derived<TimeUnit> parsed,
      Zone zone) {
    return parsed.from(unit, TimeUnit::named).isElapsed()
        ? wholeUnits(unit, start, end, startNanos, endNanos, parsed)
        : wholeUnits(unit, zone.toLocal(start), zone.toLocal(end), startNanos, endNanos, parsed);
  }

  /** The difference field by field. Days are borrowed from the earlier time's month. */
  @Scalar
  public static Interval age(
      @Sql(TIMESTAMP) long end,
      @Sql(TIMESTAMP) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos) {
    requireFinite(end, start);
    return isBefore(end, endNanos, start, startNanos)
        ? DateArithmetic.negate(fieldsBetween(end, startNanos > endNanos ? start + 1 : start))
        : fieldsBetween(start, endNanos > startNanos ? end + 1 : end);
  }

  private static Interval fieldsBetween(long earlier, long later) {
    Days.Civil from = Days.civil(Timestamps.day(earlier));
    Days.Civil to = Days.civil(Timestamps.day(later));
    long micros = Timestamps.timeOfDay(later) - Timestamps.timeOfDay(earlier);
    int days = to.day() - from.day() - (micros < 0 ? 1 : 0);
    int months = 12 * (to.year() - from.year()) + to.month() - from.month() - (days < 0 ? 1 : 0);
    return new Interval(
        months,
        Math.floorMod(days, Days.monthLength(from.year(), from.month())),
        Math.floorMod(micros, MICROS_PER_DAY));
  }

  @Scalar("age")
  public static Interval ageOfInstants(
      @Sql(TIMESTAMPTZ) long end,
      @Sql(TIMESTAMPTZ) long start,
      @Nanoseconds int endNanos,
      @Nanoseconds int startNanos,
      Zone zone) {
    return age(zone.toLocal(end), zone.toLocal(start), endNanos, startNanos);
  }

  @Scalar("age")
  public static Interval ageToday(
      @Sql(TIMESTAMP) long start, @Nanoseconds int nanos, Query query, Zone zone) {
    return age(Timestamps.of(DateValues.currentDate(query, zone), 0), start, 0, nanos);
  }

  private static boolean isBefore(long one, int oneNanos, long other, int otherNanos) {
    return one < other || (one == other && oneNanos < otherNanos);
  }

  private static void requireFinite(long one, long other) {
    if (Infinity.isTimestamp(one) || Infinity.isTimestamp(other)) {
      throw infinite();
    }
  }

  private static RangefoldException infinite() {
    return new RangefoldException(
        ErrorCode.DATETIME_OUT_OF_RANGE,
        "Cannot subtract infinite dates or timestamps; test them with isfinite, or cap them with LEAST");
  }
}
