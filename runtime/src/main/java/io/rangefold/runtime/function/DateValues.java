package io.rangefold.runtime.function;

import static io.rangefold.runtime.function.Scalar.Result.KEEPS_NANOS;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIME;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ_NS;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP_NS;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MILLI;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** Dates, times and intervals from the clock, from numbers and from other time zones. */
public final class DateValues {
  private DateValues() {}

  /** The moment at which the statement began. */
  @Total
  @Scalar({"now", "current_timestamp"})
  public static @Sql(TIMESTAMPTZ) long now(Query query) {
    return Timestamps.of(query.started());
  }

  @Total
  @Scalar
  public static @Sql(TIMESTAMP) long localtimestamp(Query query, Zone zone) {
    return zone.toLocal(now(query));
  }

  @Total
  @Scalar({"current_date", "today"})
  public static @Sql(DATE) long currentDate(Query query, Zone zone) {
    return Timestamps.day(localtimestamp(query, zone));
  }

  @Total
  @Scalar({"localtime", "current_time"})
  public static @Sql(TIME) long localtime(Query query, Zone zone) {
    return Timestamps.timeOfDay(localtimestamp(query, zone));
  }

  /** What the wall clock of a zone shows at an instant. */
  @Scalar(value = "timezone", result = KEEPS_NANOS)
  public static @Sql(TIMESTAMP) long wallClock(
      Text zone, @Sql(TIMESTAMPTZ) long instant, Derived<Zone> found) {
    return found.from(zone, Zone::named).toLocal(instant);
  }

  /** The instant at which the wall clock of a zone shows a time. */
  @Scalar(value = "timezone", result = KEEPS_NANOS)
  public static @Sql(TIMESTAMPTZ) long instant(
      Text zone, @Sql(TIMESTAMP) long time, Derived<Zone> found) {
    return found.from(zone, Zone::named).toInstant(time);
  }

  /** A negative year is one before Christ. */
  @Scalar
  public static @Sql(DATE) long makeDate(long year, long month, long day) {
    long counted = year < 0 ? year + 1 : year;
    if (year == 0 || !Days.exists(counted, month, day)) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE, "There is no date " + year + "-" + month + "-" + day);
    }
    return Days.of(counted, (int) month, (int) day);
  }

  @Scalar
  public static @Sql(TIME) long makeTime(long hour, long minute, double second) {
    long micros = Math.round(second * MICROS_PER_SECOND);
    if (hour < 0
        || hour > 23
        || minute < 0
        || minute > 59
        || !(second >= 0)
        || micros >= MICROS_PER_MINUTE) {
      throw new RangefoldException(
          ErrorCode.DATETIME_OUT_OF_RANGE,
          "There is no time " + hour + ":" + minute + ":" + second);
    }
    return hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + micros;
  }

  @Scalar
  public static @Sql(TIMESTAMP) long makeTimestamp(
      long year, long month, long day, long hour, long minute, double second) {
    return Timestamps.of(makeDate(year, month, day), makeTime(hour, minute, second));
  }

  @Scalar("make_timestamp")
  public static @Sql(TIMESTAMP) long fromMicros(long micros) {
    return Timestamps.finite(micros);
  }

  @Scalar("make_timestamp_ns")
  public static @Sql(TIMESTAMP_NS) long fromNanos(long nanos) {
    return Timestamps.finite(nanos);
  }

  @Scalar({"epoch_ms", "make_timestamp_ms"})
  public static @Sql(TIMESTAMP) long fromMillis(long millis) {
    return Timestamps.scaled(millis, MICROS_PER_MILLI, 0);
  }

  @Scalar("to_timestamp")
  public static @Sql(TIMESTAMPTZ) long fromSeconds(double seconds) {
    return Double.isInfinite(seconds)
        ? Infinity.withSign(TIMESTAMPTZ, (long) seconds)
        : fromMicros(toSeconds(seconds).micros());
  }

  @Total
  @Scalar(nullIfInfinite = true)
  public static long epochMs(@Sql(TIMESTAMP) long time) {
    return Math.floorDiv(time, MICROS_PER_MILLI);
  }

  @Total
  @Scalar(value = "epoch_ms", nullIfInfinite = true)
  public static long epochMsOfInstant(@Sql(TIMESTAMPTZ) long instant) {
    return epochMs(instant);
  }

  @Total
  @Scalar(nullIfInfinite = true)
  public static long epochUs(@Sql(TIMESTAMP) long time) {
    return time;
  }

  @Total
  @Scalar(value = "epoch_us", nullIfInfinite = true)
  public static long epochUsOfInstant(@Sql(TIMESTAMPTZ) long instant) {
    return instant;
  }

  @Scalar(nullIfInfinite = true)
  public static long epochNs(@Sql(TIMESTAMP_NS) long time) {
    return time;
  }

  @Scalar(value = "epoch_ns", nullIfInfinite = true)
  public static long epochNsOfInstant(@Sql(TIMESTAMPTZ_NS) long instant) {
    return instant;
  }

  @Total
  @Scalar("isfinite")
  public static boolean isFiniteDate(@Sql(DATE) long date) {
    return !Infinity.isDate(date);
  }

  @Total
  @Scalar("isfinite")
  public static boolean isFiniteTimestamp(@Sql(TIMESTAMP) long time) {
    return !Infinity.isTimestamp(time);
  }

  @Total
  @Scalar("isfinite")
  public static boolean isFiniteInstant(@Sql(TIMESTAMPTZ) long instant) {
    return !Infinity.isTimestamp(instant);
  }

  @Total
  @Scalar("isfinite")
  public static boolean isFiniteInterval(Interval interval) {
    return true;
  }

  @Scalar
  public static Interval toYears(int years) {
    return new Interval(DateArithmetic.toInt(12L * years), 0, 0);
  }

  @Total
  @Scalar
  public static Interval toMonths(int months) {
    return new Interval(months, 0, 0);
  }

  @Scalar
  public static Interval toWeeks(int weeks) {
    return new Interval(0, DateArithmetic.toInt(7L * weeks), 0);
  }

  @Total
  @Scalar
  public static Interval toDays(int days) {
    return new Interval(0, days, 0);
  }

  @Scalar
  public static Interval toHours(long hours) {
    return toMicroseconds(Timestamps.scaled(hours, MICROS_PER_HOUR, 0));
  }

  @Scalar
  public static Interval toMinutes(long minutes) {
    return toMicroseconds(Timestamps.scaled(minutes, MICROS_PER_MINUTE, 0));
  }

  @Scalar
  public static Interval toSeconds(double seconds) {
    long fraction = DateArithmetic.toMicros(seconds % 1 * MICROS_PER_SECOND);
    return toMicroseconds(Timestamps.scaled((long) seconds, MICROS_PER_SECOND, fraction));
  }

  @Scalar
  public static Interval toMilliseconds(double millis) {
    return toMicroseconds(DateArithmetic.toMicros(millis * MICROS_PER_MILLI));
  }

  @Total
  @Scalar
  public static Interval toMicroseconds(long micros) {
    return new Interval(0, 0, micros);
  }
}
