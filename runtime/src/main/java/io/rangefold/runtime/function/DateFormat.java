package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.Scanner;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Timestamps;
import java.util.Arrays;

/**
 * Reads timestamps in a format of {@code %} codes. Fields that contradict one another are an error,
 * except that a weekday beside a full date is ignored. It serves one thread.
 */
public final class DateFormat {
  private static final int DEFAULT_YEAR = 1900;
  private static final long LAST_SHORT_YEAR = 2068;

  private final String source;
  private final DateElement[] elements;
  private final Scanner in = new Scanner();
  private final FieldValues fields = new FieldValues();
  private long offset = Scanner.NO_OFFSET;

  private DateFormat(String source, DateElement[] elements) {
    this.source = source;
    this.elements = elements;
  }

  /** The format that {@code strptime} makes of a text. */
  public static DateFormat ofPercent(String format) {
    return new DateFormat(format, DateSyntax.parse(format).toArray(DateElement[]::new));
  }

  /** The same format for another thread. Any thread may ask for it. */
  public DateFormat copy() {
    return new DateFormat(source, elements);
  }

  /** Whether a text has this format's shape. The day that it names may still not exist. */
  public boolean matches(Text text) {
    in.reset(text.bytes(), text.start(), text.end());
    fields.clear();
    offset = Scanner.NO_OFFSET;
    boolean matches = true;
    for (DateElement element : elements) {
      in.skipSpaces();
      matches = matches && read(element);
    }
    return matches && in.atEnd();
  }

  /** The time that a text names, in microseconds: in UTC if it {@link #hadOffset}. */
  public long read(Text text) {
    if (!matches(text)) {
      throw new RangefoldException(
          ErrorCode.INVALID_DATETIME,
          "%s does not match the format '%s'"
              .formatted(TextParser.quote(text.bytes(), text.start(), text.end()), source));
    }
    return scanned();
  }

  boolean canRead(Text text) {
    if (!matches(text)) {
      return false;
    }
    try {
      return Nanos.holds(scanned(), nanos()) || !hasNanos();
    } catch (RangefoldException noSuchTime) {
      return false;
    }
  }

  public boolean hadOffset() {
    return offset != Scanner.NO_OFFSET;
  }

  /** Whether the format has {@code %n}. */
  public boolean hasNanos() {
    return Arrays.stream(elements).anyMatch(DateElement::hasNanos);
  }

  /** The nanoseconds that the time last read has beyond its microseconds. */
  public int nanos() {
    return (int) (fields.get(DateField.FRACTION, 0) % Nanos.PER_MICRO);
  }

  /** As {@link #read}, for the text that has just matched. */
  public long scanned() {
    return Timestamps.of(day(), time() - (hadOffset() ? offset : 0));
  }

  private boolean read(DateElement element) {
    if (element instanceof Fixed fixed) {
      return in.accept(fixed.text().strip());
    } else if (element instanceof Name name) {
      int value = name.read(in);
      return value >= 0 && fields.set(name.field(), value);
    } else if (element instanceof Digits digits) {
      int start = in.position();
      long value = in.number(digits.width());
      int missing = digits.field() == DateField.FRACTION ? 9 - (in.position() - start) : 0;
      return value >= 0 && fields.set(digits.field(), value * Decimals.power(missing));
    }
    offset = in.accept("z") ? 0 : in.offset();
    return hadOffset();
  }

  /** Goes by the most exact of the fields given, and checks the others against it. */
  private long day() {
    long day;
    if (fields.has(DateField.DAY) || !(fields.has(DateField.DAY_OF_YEAR) || hasWeek())) {
      day =
          DateValues.makeDate(year(), fields.get(DateField.MONTH, 1), fields.get(DateField.DAY, 1));
    } else if (fields.has(DateField.DAY_OF_YEAR)) {
      long length = Days.of(year() + 1, 1, 1) - newYear();
      day = newYear() + bounded(DateField.DAY_OF_YEAR, 1, length) - 1;
    } else {
      day = dayOfWeek();
      // A week without its day may begin in the month or year before the one that names it.
      if (fields.weekday() == 0) {
        return day;
      }
    }
    check(DateField.MONTH, day);
    check(DateField.DAY_OF_YEAR, day);
    check(DateField.ISO_WEEK, day);
    check(DateField.MONDAY_WEEK, day);
    check(DateField.SUNDAY_WEEK, day);
    return day;
  }

  private boolean hasWeek() {
    return fields.has(DateField.ISO_WEEK)
        || fields.has(DateField.MONDAY_WEEK)
        || fields.has(DateField.SUNDAY_WEEK);
  }

  private long year() {
    long lastDigits = fields.get(DateField.YEAR_OF_ERA, -1);
    long otherwise =
        lastDigits >= 0
            ? LAST_SHORT_YEAR - Math.floorMod(LAST_SHORT_YEAR - lastDigits, 100)
            : fields.get(DateField.ISO_YEAR, DEFAULT_YEAR);
    long year = fields.get(DateField.YEAR, otherwise);
    if (lastDigits >= 0 && year % 100 != lastDigits) {
      throw contradiction();
    }
    return year;
  }

  private long newYear() {
    return DateValues.makeDate(year(), 1, 1);
  }

  private long dayOfWeek() {
    long weekday = fields.weekday();
    long afterMonday = Math.max(0, weekday - 1);
    if (fields.has(DateField.ISO_WEEK)) {
      long first = DateValues.makeDate(fields.get(DateField.ISO_YEAR, year()), 1, 1);
      return FieldValues.firstIsoDay(first)
          + 7 * (bounded(DateField.ISO_WEEK, 1, 53) - 1)
          + afterMonday;
    }
    long first = newYear();
    if (fields.has(DateField.MONDAY_WEEK)) {
      long monday = first + (8 - Days.weekday(first)) % 7;
      return monday + 7 * (bounded(DateField.MONDAY_WEEK, 0, 53) - 1) + afterMonday;
    }
    long sunday = first + 7 - Days.weekday(first);
    return sunday + 7 * (bounded(DateField.SUNDAY_WEEK, 0, 53) - 1) + weekday % 7;
  }

  private long time() {
    long hour = fields.get(DateField.HOUR, 0);
    long half = fields.get(DateField.HALF, hour / 12);
    if (fields.has(DateField.HOUR_OF_HALF)) {
      hour = bounded(DateField.HOUR_OF_HALF, 1, 12) % 12 + 12 * half;
      if (fields.get(DateField.HOUR, hour) != hour) {
        throw contradiction();
      }
    } else if (hour <= 12) {
      hour = hour % 12 + 12 * half;
    } else if (half == 0) {
      throw contradiction();
    }
    long minute = fields.get(DateField.MINUTE, 0);
    return DateValues.makeTime(hour, minute, (double) fields.get(DateField.SECOND, 0))
        + fields.get(DateField.FRACTION, 0) / Nanos.PER_MICRO;
  }

  private long bounded(DateField field, long min, long max) {
    long value = fields.get(field, min);
    if (value < min || value > max) {
      throw Timestamps.outOfRange();
    }
    return value;
  }

  private void check(DateField field, long day) {
    if (fields.has(field) && fields.get(field, 0) != field.ofDay(day)) {
      throw contradiction();
    }
  }

  private RangefoldException contradiction() {
    return new RangefoldException(
        ErrorCode.INVALID_DATETIME,
        "The fields of a text in the format '%s' contradict one another".formatted(source));
  }
}
