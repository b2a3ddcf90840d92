package io.rangefold.runtime.value;

import static io.rangefold.runtime.type.Interval.MICROS_PER_DAY;
import static io.rangefold.runtime.value.Scanner.NO_OFFSET;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.type.TypeKind;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code year-month-day[ hour:minute[:second[.fraction]]][ zone][ BC]}, {@code infinity} and
 * {@code -infinity}. As in PostgreSQL, a type ignores the parts that it does not hold.
 */
final class DateTimeParser extends TypeParser {
  private static final long MAX_DAY = Long.MAX_VALUE / MICROS_PER_DAY - 2;

  private final TypeKind kind;
  private final Zone sessionZone;
  private long year;
  private long month;
  private long day;
  private long time;
  private int nanos;
  private boolean beyondNanos;
  private long offset;
  private @Nullable ZoneId namedZone;

  DateTimeParser(TypeKind kind, Zone sessionZone) {
    this.kind = kind;
    this.sessionZone = sessionZone;
  }

  @Override
  boolean parse(Scanner in) {
    int first = in.position();
    time = 0;
    nanos = 0;
    beyondNanos = false;
    offset = NO_OFFSET;
    namedZone = null;
    if (!scanDate(in)) {
      in.moveTo(first);
      return kind == TypeKind.TIME ? scanTime(in) && scanSuffix(in) && setTime() : scanInfinity(in);
    }
    in.skipSpaces();
    boolean hasTime = in.accept('T') || in.atDigit();
    if ((hasTime && !scanTime(in)) || !scanSuffix(in) || !Days.exists(year, month, day)) {
      return false;
    }
    long days = Days.of(year, (int) month, (int) day);
    if (kind == TypeKind.DATE) {
      word = days;
      return true;
    }
    return kind == TypeKind.TIME
        ? hasTime && setTime()
        : inRange(Math.abs(days) <= MAX_DAY) && setTimestamp(days * MICROS_PER_DAY + time);
  }

  int fractionDigits() {
    if (beyondNanos || nanos != 0) {
      return beyondNanos ? 10 : 9;
    }
    return time % MICROS_PER_SECOND == 0 ? 0 : 6;
  }

  private boolean scanInfinity(Scanner in) {
    word = in.negative() ? -Infinity.of(kind) : Infinity.of(kind);
    return in.acceptLast("infinity");
  }

  private boolean setTime() {
    word = time;
    return inRange(time < MICROS_PER_DAY);
  }

  private boolean setTimestamp(long local) {
    if (!kind.isZoned()) {
      word = local;
    } else if (offset != NO_OFFSET) {
      word = local - offset;
    } else {
      word = (namedZone == null ? sessionZone : new Zone(namedZone)).toInstant(local);
    }
    if (kind.hasNanos() && inRange(Nanos.holds(word, nanos))) {
      word = Nanos.of(word, nanos);
    }
    return !outOfRange;
  }

  private boolean scanDate(Scanner in) {
    int first = in.position();
    year = in.number(7);
    int separator = in.peek();
    // A shorter first field could as well be a day or a month.
    if (in.position() - first < 4 || (separator != '-' && separator != '/')) {
      return false;
    }
    in.accept(separator);
    month = in.pair();
    day = in.accept(separator) ? in.pair() : -1;
    return day >= 0 && !in.atDigit();
  }

  private boolean scanTime(Scanner in) {
    long hour = in.pair();
    long minute = in.accept(':') ? in.pair() : -1;
    long second = 0;
    long fraction = 0;
    if (in.accept(':')) {
      second = in.pair();
      fraction = in.accept('.') ? scanFraction(in) : 0;
    }
    time =
        hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND + fraction;
    return (hour | minute | second) >= 0 && minute < 60 && second < 60 && time <= MICROS_PER_DAY;
  }

  /** Reads the digits after the point, and returns the microseconds among them. */
  private long scanFraction(Scanner in) {
    int first = in.position();
    long digits = Math.max(0, in.number(9));
    long billionths = digits * Decimals.power(9 - (in.position() - first));
    while (in.atDigit()) {
      beyondNanos |= in.digit() != 0;
    }
    nanos = (int) (billionths % Nanos.PER_MICRO);
    return billionths / Nanos.PER_MICRO;
  }

  private boolean scanSuffix(Scanner in) {
    in.skipSpaces();
    if (in.atEnd()) {
      return true;
    }
    offset = in.acceptLast("z") || in.acceptLast("utc") ? 0 : in.offset();
    in.skipSpaces();
    if (in.acceptLast("bc")) {
      year = 1 - year;
    } else if (!in.atEnd() && offset == NO_OFFSET) {
      namedZone = Zone.find(in.rest());
      return namedZone != null;
    }
    return in.atEnd();
  }
}
