package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;

import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TimeUnit;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Functions that cut time into periods, or count them. A week begins on Monday. */
public final class DatePeriods {
  /** Where {@code time_bucket} counts from: the first Monday of 2000. */
  private static final long BUCKET_ORIGIN = Timestamps.of(Days.of(2000, 1, 3), 0);

  private DatePeriods() {}

  @Total(ifConstant = 0)
  @Scalar({"date_trunc", "datetrunc"})
  public static @Sql(TIMESTAMP) long dateTrunc(
      Text unit, @Sql(TIMESTAMP) long time, Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period.micros() > 0) {
      return DateArithmetic.minus(time, Math.floorMod(time, period.micros()));
    }
    long day = Timestamps.day(time);
    if (period.months() == 0) {
      return Timestamps.of(period == TimeUnit.WEEK ? day - Days.weekday(day) + 1 : day, 0);
    }
    return Timestamps.of(firstDay(period, day), 0);
  }

  private static long firstDay(TimeUnit period, long day) {
    Days.Civil date = Days.civil(day);
    if (period == TimeUnit.MONTH) {
      return day - date.day() + 1;
    } else if (period.months() <= 12) {
      return Days.of(date.year(), date.month() - (date.month() - 1) % period.months(), 1);
    }
    // Centuries and millennia begin in their year 1.
    int offset = period == TimeUnit.DECADE ? 0 : 1;
    return Days.of(date.year() - Math.floorMod(date.year() - offset, period.months() / 12), 1, 1);
  }

  @Scalar({"date_trunc", "datetrunc"})
  public static @Sql(TIMESTAMPTZ) long truncateInstant(
      Text unit, @Sql(TIMESTAMPTZ) long instant, Derived<TimeUnit> parsed, Zone zone) {
    long local = zone.toLocal(instant);
    long start = dateTrunc(unit, local, parsed);
    // Within a day the offset is kept, so that an hour which the clock repeats stays two hours.
    return parsed.from(unit, TimeUnit::named).micros() > 0
        ? instant - (local - start)
        : zone.toInstant(start);
  }

  /** How many boundaries of a unit lie after the start and up to the end. */
  @Scalar({"date_diff", "datediff"})
  public static long dateDiff(
      Text unit, @Sql(TIMESTAMP) long start, @Sql(TIMESTAMP) long end, Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period.micros() > 0) {
      return DateArithmetic.minus(
          Math.floorDiv(end, period.micros()), Math.floorDiv(start, period.micros()));
    }
    long first = Timestamps.day(start);
    long last = Timestamps.day(end);
    return period.days() > 0
        ? (last - first) / period.days()
        : Math.floorDiv(month(last), period.months())
            - Math.floorDiv(month(first), period.months());
  }

  @Scalar({"date_diff", "datediff"})
  public static long diffInstants(
      Text unit,
      @Sql(TIMESTAMPTZ) long start,
      @Sql(TIMESTAMPTZ) long end,
      Derived<TimeUnit> parsed,
      Zone zone) {
    long localStart = zone.toLocal(start);
    boolean elapsed = parsed.from(unit, TimeUnit::named).micros() > 0;
    long localEnd = elapsed ? Timestamps.plusMicros(end, localStart - start) : zone.toLocal(end);
    return dateDiff(unit, localStart, localEnd, parsed);
  }

  /** How many whole units can be added to the earlier time without passing the later one. */
  @Scalar({"date_sub", "timestampdiff"})
  public static long wholeUnits(
      Text unit, @Sql(TIMESTAMP) long start, @Sql(TIMESTAMP) long end, Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period.months() == 0) {
      return DateArithmetic.minus(end, start) / Timestamps.of(period.days(), period.micros());
    } else if (end < start) {
      return -wholeUnits(unit, end, start, parsed);
    }
    int months = (int) (month(Timestamps.day(end)) - month(Timestamps.day(start)));
    return (Timestamps.add(start, months, 0, 0) > end ? months - 1 : months) / period.months();
  }

  @Scalar({"date_sub", "timestampdiff"})
  public static long wholeUnitsOfInstants(
      Text unit,
      @Sql(TIMESTAMPTZ) long start,
      @Sql(TIMESTAMPTZ) long end,
      Derived<TimeUnit> parsed,
      Zone zone) {
    return parsed.from(unit, TimeUnit::named).micros() > 0
        ? wholeUnits(unit, start, end, parsed)
        : wholeUnits(unit, zone.toLocal(start), zone.toLocal(end), parsed);
  }

  /** The start of the stride that holds a time, where strides are laid out from an origin. */
  @Scalar({"date_bin", "time_bucket"})
  public static @Sql(TIMESTAMP) long dateBin(
      Interval stride, @Sql(TIMESTAMP) long time, @Sql(TIMESTAMP) long origin) {
    long micros = Timestamps.of(stride.days(), stride.micros());
    if (stride.months() > 0 && micros == 0) {
      long month = month(Timestamps.day(time));
      return firstOf(month - Math.floorMod(month - month(Timestamps.day(origin)), stride.months()));
    } else if (stride.months() != 0 || micros <= 0) {
      throw Mathematics.undefined(
          "date_bin", "a stride that is not positive, or mixes months with other units");
    }
    return DateArithmetic.minus(time, Math.floorMod(DateArithmetic.minus(time, origin), micros));
  }

  @Scalar({"date_bin", "time_bucket"})
  public static @Sql(TIMESTAMPTZ) long binInstant(
      Interval stride, @Sql(TIMESTAMPTZ) long instant, @Sql(TIMESTAMPTZ) long origin) {
    return dateBin(stride, instant, origin);
  }

  @Scalar
  public static @Sql(TIMESTAMP) long timeBucket(Interval stride, @Sql(TIMESTAMP) long time) {
    return dateBin(stride, time, BUCKET_ORIGIN);
  }

  @Scalar("time_bucket")
  public static @Sql(DATE) long bucketDate(Interval stride, @Sql(DATE) long date) {
    return Timestamps.day(timeBucket(stride, Timestamps.of(date, 0)));
  }

  @Scalar("time_bucket")
  public static @Sql(TIMESTAMPTZ) long bucketInstant(
      Interval stride, @Sql(TIMESTAMPTZ) long instant) {
    return timeBucket(stride, instant);
  }

  @Total
  @Scalar
  public static @Sql(DATE) long lastDay(@Sql(TIMESTAMP) long time) {
    Days.Civil date = Days.civil(Timestamps.day(time));
    return Days.of(date.year(), date.month(), Days.monthLength(date.year(), date.month()));
  }

  /** The difference field by field. Days are borrowed from the earlier time's month. */
  @Total
  @Scalar
  public static Interval age(@Sql(TIMESTAMP) long end, @Sql(TIMESTAMP) long start) {
    long earlier = Math.min(start, end);
    long later = Math.max(start, end);
    Days.Civil from = Days.civil(Timestamps.day(earlier));
    Days.Civil to = Days.civil(Timestamps.day(later));
    long micros = Timestamps.timeOfDay(later) - Timestamps.timeOfDay(earlier);
    int days = to.day() - from.day() - (micros < 0 ? 1 : 0);
    int months = 12 * (to.year() - from.year()) + to.month() - from.month() - (days < 0 ? 1 : 0);
    int sign = end < start ? -1 : 1;
    return new Interval(
        sign * months,
        sign * Math.floorMod(days, Days.monthLength(from.year(), from.month())),
        sign * Math.floorMod(micros, MICROS_PER_DAY));
  }

  @Scalar("age")
  public static Interval ageOfInstants(
      @Sql(TIMESTAMPTZ) long end, @Sql(TIMESTAMPTZ) long start, Zone zone) {
    return age(zone.toLocal(end), zone.toLocal(start));
  }

  /** The months since the start of year 0. */
  private static long month(long day) {
    Days.Civil date = Days.civil(day);
    return 12L * date.year() + date.month() - 1;
  }

  private static long firstOf(long month) {
    return Timestamps.of(Days.of(Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1), 0);
  }
}
