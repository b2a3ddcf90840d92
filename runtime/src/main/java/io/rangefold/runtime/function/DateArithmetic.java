package io.rangefold.runtime.function;

import static io.rangefold.runtime.type.Interval.DAYS_PER_MONTH;
import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.type.TypeKind.DATE;
import static io.rangefold.runtime.type.TypeKind.TIME;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMP;
import static io.rangefold.runtime.type.TypeKind.TIMESTAMPTZ;

import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;

/** The operators on dates, times and intervals. The compiler tries both orders for + and *. */
public final class DateArithmetic {
  private DateArithmetic() {}

  @Scalar({"+", "date_add"})
  public static @Sql(DATE) long plusDays(@Sql(DATE) long date, long days) {
    return toInt(Timestamps.plusMicros(date, days));
  }

  @Scalar("-")
  public static @Sql(DATE) long minusDays(@Sql(DATE) long date, long days) {
    return toInt(minus(date, days));
  }

  @Scalar("-")
  public static int daysBetween(@Sql(DATE) long later, @Sql(DATE) long earlier) {
    return toInt(later - earlier);
  }

  @Scalar("+")
  public static @Sql(TIMESTAMP) long atTime(@Sql(DATE) long date, @Sql(TIME) long time) {
    return Timestamps.of(date, time);
  }

  /** What adding a constant interval without months comes to. */
  public static long plusMicros(long timestamp, long micros) {
    return Timestamps.plusMicros(timestamp, micros);
  }

  @Scalar({"+", "date_add"})
  public static @Sql(TIMESTAMP) long plusInterval(@Sql(TIMESTAMP) long timestamp, Interval step) {
    return step.highWord() == 0
        ? Timestamps.plusMicros(timestamp, step.micros())
        : Timestamps.add(timestamp, step.months(), step.days(), step.micros());
  }

  @Scalar({"-", "date_subtract"})
  public static @Sql(TIMESTAMP) long minusInterval(@Sql(TIMESTAMP) long timestamp, Interval step) {
    return plusInterval(timestamp, negate(step));
  }

  @Scalar({"+", "date_add"})
  public static @Sql(TIMESTAMPTZ) long instantPlus(
      @Sql(TIMESTAMPTZ) long instant, Interval step, Zone zone) {
    return Timestamps.add(instant, step, zone);
  }

  @Scalar({"-", "date_subtract"})
  public static @Sql(TIMESTAMPTZ) long instantMinus(
      @Sql(TIMESTAMPTZ) long instant, Interval step, Zone zone) {
    return Timestamps.add(instant, negate(step), zone);
  }

  @Total
  @Scalar("+")
  public static @Sql(TIME) long timePlus(@Sql(TIME) long time, Interval step) {
    return Timestamps.timeOfDay(time + step.micros() % MICROS_PER_DAY);
  }

  @Total
  @Scalar("-")
  public static @Sql(TIME) long timeMinus(@Sql(TIME) long time, Interval step) {
    return Timestamps.timeOfDay(time - step.micros() % MICROS_PER_DAY);
  }

  @Scalar("-")
  public static Interval between(@Sql(TIMESTAMP) long later, @Sql(TIMESTAMP) long earlier) {
    long micros = minus(later, earlier);
    return new Interval(0, (int) (micros / MICROS_PER_DAY), micros % MICROS_PER_DAY);
  }

  @Scalar("-")
  public static Interval betweenInstants(
      @Sql(TIMESTAMPTZ) long later, @Sql(TIMESTAMPTZ) long earlier) {
    return between(later, earlier);
  }

  @Total
  @Scalar("-")
  public static Interval betweenTimes(@Sql(TIME) long later, @Sql(TIME) long earlier) {
    return new Interval(0, 0, later - earlier);
  }

  @Scalar("+")
  public static Interval add(Interval left, Interval right) {
    return new Interval(
        toInt((long) left.months() + right.months()),
        toInt((long) left.days() + right.days()),
        Timestamps.plusMicros(left.micros(), right.micros()));
  }

  @Scalar("-")
  public static Interval subtract(Interval left, Interval right) {
    return add(left, negate(right));
  }

  @Scalar("-")
  public static Interval negate(Interval interval) {
    return times(interval, -1);
  }

  @Scalar("*")
  public static Interval times(Interval interval, long factor) {
    return new Interval(
        toInt(Timestamps.scaled(interval.months(), factor, 0)),
        toInt(Timestamps.scaled(interval.days(), factor, 0)),
        Timestamps.scaled(interval.micros(), factor, 0));
  }

  @Scalar("*")
  public static Interval timesFraction(Interval interval, double factor) {
    return spill(interval.months() * factor, interval.days() * factor, interval.micros() * factor);
  }

  @Scalar("/")
  public static Interval divide(Interval interval, double divisor) {
    if (divisor == 0) {
      throw Arithmetic.divisionByZero();
    }
    return spill(
        interval.months() / divisor, interval.days() / divisor, interval.micros() / divisor);
  }

  @Scalar
  public static Interval abs(Interval interval) {
    return Interval.orderDays(interval.highWord(), interval.micros()) < 0
        ? negate(interval)
        : interval;
  }

  /** The same length as months of 30 days, days of 24 hours and a rest, all of one sign. */
  @Scalar
  public static Interval justifyInterval(Interval interval) {
    long days = Interval.orderDays(interval.highWord(), interval.micros());
    long micros = Interval.orderMicros(interval.micros());
    int borrowed = days < 0 && micros > 0 ? 1 : 0;
    days += borrowed;
    return new Interval(
        toInt(days / DAYS_PER_MONTH),
        (int) (days % DAYS_PER_MONTH),
        micros - borrowed * MICROS_PER_DAY);
  }

  /** Turns the fraction of a month into days, and that of a day into microseconds. */
  static Interval spill(double months, double days, double micros) {
    // Rounding to a millionth of a day keeps a third of a month at 10 days, not just under.
    double monthDays = Math.rint(months % 1 * DAYS_PER_MONTH * 1e6) / 1e6;
    long spilled = Math.round((monthDays % 1 + days % 1) * MICROS_PER_DAY);
    if (!Double.isFinite(months + days)) {
      throw Timestamps.outOfRange();
    }
    return new Interval(
        toInt((long) months),
        toInt((long) toInt((long) days) + (long) monthDays + spilled / MICROS_PER_DAY),
        Timestamps.plusMicros(toMicros(micros), spilled % MICROS_PER_DAY));
  }

  static long toMicros(double micros) {
    if (!(Math.abs(micros) < 0x1p63)) {
      throw Timestamps.outOfRange();
    }
    return (long) Math.rint(micros);
  }

  static long minus(long left, long right) {
    long difference = left - right;
    if (((left ^ right) & (left ^ difference)) < 0) {
      throw Timestamps.outOfRange();
    }
    return difference;
  }

  static int toInt(long count) {
    if (count != (int) count) {
      throw Timestamps.outOfRange();
    }
    return (int) count;
  }
}
