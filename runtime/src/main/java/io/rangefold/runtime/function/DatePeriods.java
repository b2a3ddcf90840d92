package io.rangefold.runtime.function;

import static io.rangefold.runtime.function.Scalar.Result.KEEPS_NANOS;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;

import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TimeUnit;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Functions that cut time into periods. A week begins on Monday, and infinity stays as it is. */
public final class DatePeriods {
  /** Where {@code time_bucket} counts from: the first Monday of 2000. */
  private static final long BUCKET_ORIGIN = Timestamps.of(Days.of(2000, 1, 3), 0);

  private DatePeriods() {}

  @Total(ifConstant = 0)
  @Scalar({"date_trunc", "datetrunc"})
  public static @Sql(TIMESTAMP) long dateTrunc(
      Text unit, @Sql(TIMESTAMP) long time, Derived<TimeUnit> parsed) {
    TimeUnit period = parsed.from(unit, TimeUnit::named);
    if (period == TimeUnit.NANOSECOND) {
      throw Mathematics.undefined("date_trunc", "a unit finer than a microsecond");
    } else if (Infinity.isTimestamp(time)) {
      return time;
    } else if (period.micros() > 0) {
      return Timestamps.plusMicros(time, -Math.floorMod(time, period.micros()));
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
    return parsed.from(unit, TimeUnit::named).isElapsed()
        ? instant - (local - start)
        : zone.firstInstant(start);
  }

  @Scalar({"date_trunc", "datetrunc"})
  public static @Sql(TIMESTAMPTZ) long truncateInZone(
      Text unit,
      @Sql(TIMESTAMPTZ) long instant,
      Text zone,
      Derived<TimeUnit> parsed,
      Derived<Zone> found) {
    return truncateInstant(unit, instant, parsed, found.from(zone, Zone::named));
  }

  /** The start of the stride that holds a time, where strides are laid out from an origin. */
  @Scalar(
      value = {"date_bin", "time_bucket"},
      result = KEEPS_NANOS)
  public static @Sql(TIMESTAMP) long dateBin(
      Interval stride,
      @Sql(TIMESTAMP) long time,
      @Sql(TIMESTAMP) long origin,
      @Nanoseconds int nanos,
      @Nanoseconds int originNanos) {
    if (Infinity.isTimestamp(time)) {
      return time;
    } else if (Infinity.isTimestamp(origin)) {
      throw Mathematics.undefined("date_bin", "an infinite origin");
    }
    return bin(stride, nanos < originNanos ? time - 1 : time, origin);
  }

  private static long bin(Interval stride, long time, long origin) {
    long micros = Timestamps.of(stride.days(), stride.micros());
    if (stride.months() > 0 && micros == 0) {
      long month = Days.month(Timestamps.day(time));
      return firstOf(
          month - Math.floorMod(month - Days.month(Timestamps.day(origin)), stride.months()));
    } else if (stride.months() != 0 || micros <= 0) {
      throw Mathematics.undefined(
          "date_bin", "a stride that is not positive, or mixes months with other units");
    }
    return Timestamps.plusMicros(time, -Math.floorMod(DateArithmetic.minus(time, origin), micros));
  }

  @Scalar(
      value = {"date_bin", "time_bucket"},
      result = KEEPS_NANOS)
  public static @Sql(TIMESTAMPTZ) long binInstant(
      Interval stride,
      @Sql(TIMESTAMPTZ) long instant,
      @Sql(TIMESTAMPTZ) long origin,
      @Nanoseconds int nanos,
      @Nanoseconds int originNanos) {
    return dateBin(stride, instant, origin, nanos, originNanos);
  }

  @Scalar
  public static @Sql(TIMESTAMP) long timeBucket(Interval stride, @Sql(TIMESTAMP) long time) {
    return dateBin(stride, time, BUCKET_ORIGIN, 0, 0);
  }

  @Scalar("time_bucket")
  public static @Sql(DATE) long bucketDate(Interval stride, @Sql(DATE) long date) {
    return Timestamps.toDate(timeBucket(stride, Timestamps.ofDate(date)));
  }

  @Scalar("time_bucket")
  public static @Sql(TIMESTAMPTZ) long bucketInstant(
      Interval stride, @Sql(TIMESTAMPTZ) long instant) {
    return timeBucket(stride, instant);
  }

  @Scalar("time_bucket")
  public static @Sql(TIMESTAMP) long shiftedBucket(
      Interval stride, @Sql(TIMESTAMP) long time, Interval offset) {
    return DateArithmetic.plusInterval(
        timeBucket(stride, DateArithmetic.minusInterval(time, offset)), offset);
  }

  @Scalar("time_bucket")
  public static @Sql(TIMESTAMPTZ) long shiftedInstantBucket(
      Interval stride, @Sql(TIMESTAMPTZ) long instant, Interval offset) {
    return shiftedBucket(stride, instant, offset);
  }

  /** Days and months follow a zone's calendar. Any other stride is elapsed time from its origin. */
  @Scalar("time_bucket")
  public static @Sql(TIMESTAMPTZ) long bucketInZone(
      Interval stride,
      @Sql(TIMESTAMPTZ) long instant,
      Text zone,
      Derived<Zone> found,
      Derived<Zone> foundAtOrigin) {
    if (stride.micros() != 0) {
      // A zone remembers only its last offset, so the origin has a zone of its own.
      return dateBin(
          stride, instant, foundAtOrigin.from(zone, Zone::named).toInstant(BUCKET_ORIGIN), 0, 0);
    }
    Zone clock = found.from(zone, Zone::named);
    return clock.firstInstant(timeBucket(stride, clock.toLocal(instant)));
  }

  @Total
  @Scalar
  public static @Sql(DATE) long lastDay(@Sql(TIMESTAMP) long time) {
    if (Infinity.isTimestamp(time)) {
      return Timestamps.toDate(time);
    }
    Days.Civil date = Days.civil(Timestamps.day(time));
    return Days.of(date.year(), date.month(), Days.monthLength(date.year(), date.month()));
  }

  private static long firstOf(long month) {
    return Timestamps.of(Days.of(Math.floorDiv(month, 12), Math.floorMod(month, 12) + 1, 1), 0);
  }
}
