package io.rangefold.runtime.value;

import static io.rangefold.runtime.type.Interval.DAYS_PER_MONTH;
import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Reads intervals such as {@code 1 year 2.5 days}, {@code 3 days 04:05:06}, {@code 2 hours ago} and
 * {@code P1DT2H}. The fraction of a unit spills into smaller ones.
 */
final class IntervalParser extends TypeParser {
  private BigDecimal months = BigDecimal.ZERO;
  private BigDecimal days = BigDecimal.ZERO;
  private BigDecimal micros = BigDecimal.ZERO;

  /** Whether the last failure was of nanoseconds that are no whole number of microseconds. */
  boolean tooFine;

  @Override
  boolean parse(Scanner in) {
    tooFine = false;
    months = BigDecimal.ZERO;
    days = BigDecimal.ZERO;
    micros = BigDecimal.ZERO;
    if (in.accept("p")) {
      return scanIso(in) && finish(1);
    }
    in.accept('@');
    do {
      in.skipSpaces();
      if (!scanPart(in)) {
        return false;
      }
      in.accept(',');
      in.skipSpaces();
      if (in.acceptLast("ago")) {
        return finish(-1);
      }
    } while (!in.atEnd());
    return finish(1);
  }

  private boolean scanPart(Scanner in) {
    boolean negative = in.peek() == '-';
    BigDecimal count = scanCount(in);
    if (count == null) {
      return false;
    }
    if (in.accept(':')) {
      return count.scale() == 0 && add(count, TimeUnit.HOUR) && scanMinutes(in, negative);
    }
    in.skipSpaces();
    if (in.atEnd()) {
      return add(count, TimeUnit.SECOND);
    }
    // A bare number before a time of day counts days.
    int next = in.position();
    in.negative();
    boolean beforeTime = in.number(18) >= 0 && in.peek() == ':';
    in.moveTo(next);
    return add(count, beforeTime ? TimeUnit.DAY : TimeUnit.find(in.letters()));
  }

  private boolean scanMinutes(Scanner in, boolean negative) {
    long minute = in.number(2);
    long second = in.accept(':') ? in.number(2) : 0;
    long fraction = in.accept('.') ? in.millionths() : 0;
    long size = minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND + fraction;
    micros = micros.add(BigDecimal.valueOf(negative ? -size : size));
    return (minute | second) >= 0 && minute < 60 && second < 60;
  }

  private boolean scanIso(Scanner in) {
    boolean inTime = false;
    do {
      inTime |= in.accept("t");
      BigDecimal count = scanCount(in);
      if (count == null || !add(count, scanIsoUnit(in, inTime))) {
        return false;
      }
    } while (!in.atEnd());
    return true;
  }

  private static @Nullable TimeUnit scanIsoUnit(Scanner in, boolean inTime) {
    if (in.accept("m")) {
      return inTime ? TimeUnit.MINUTE : TimeUnit.MONTH;
    }
    for (String letter : new String[] {"y", "w", "d", "h", "s"}) {
      if (in.accept(letter)) {
        return TimeUnit.find(letter);
      }
    }
    return null;
  }

  private static @Nullable BigDecimal scanCount(Scanner in) {
    int first = in.position();
    in.negative();
    boolean whole = in.number(18) >= 0;
    boolean fraction = in.accept('.') && in.number(18) >= 0;
    return (whole || fraction) && !in.atDigit() ? new BigDecimal(in.since(first)) : null;
  }

  private boolean add(BigDecimal count, @Nullable TimeUnit unit) {
    if (unit == null) {
      return false;
    } else if (unit == TimeUnit.NANOSECOND) {
      BigDecimal inMicros = count.movePointLeft(3).stripTrailingZeros();
      tooFine = inMicros.scale() > 0;
      return !tooFine && add(inMicros, TimeUnit.MICROSECOND);
    }
    BigDecimal inMonths = count.multiply(BigDecimal.valueOf(unit.months()));
    BigDecimal wholeMonths =
        inMonths.setScale(0, unit.months() >= 12 ? RoundingMode.HALF_EVEN : RoundingMode.DOWN);
    BigDecimal inDays = count.multiply(BigDecimal.valueOf(unit.days()));
    if (unit.months() < 12) {
      inDays =
          inDays.add(inMonths.subtract(wholeMonths).multiply(BigDecimal.valueOf(DAYS_PER_MONTH)));
    }
    BigDecimal wholeDays = inDays.setScale(0, RoundingMode.DOWN);
    months = months.add(wholeMonths);
    days = days.add(wholeDays);
    micros =
        micros
            .add(count.multiply(BigDecimal.valueOf(unit.micros())))
            .add(inDays.subtract(wholeDays).multiply(BigDecimal.valueOf(MICROS_PER_DAY)));
    return true;
  }

  private boolean finish(int sign) {
    BigDecimal factor = BigDecimal.valueOf(sign);
    try {
      high =
          Interval.highWord(
              months.multiply(factor).intValueExact(), days.multiply(factor).intValueExact());
      word = micros.multiply(factor).setScale(0, RoundingMode.HALF_UP).longValueExact();
      return true;
    } catch (ArithmeticException e) {
      return inRange(false);
    }
  }
}
