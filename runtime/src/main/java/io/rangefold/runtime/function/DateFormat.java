package io.rangefold.runtime.function;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Scanner;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.TextParser;
import io.rangefold.runtime.value.Timestamps;
import java.util.Arrays;
import java.util.List;

/** Writes and reads timestamps in a format that {@link DateSyntax} made. It serves one thread. */
public final class DateFormat {
  private static final long ABSENT = Long.MIN_VALUE;
  private static final int DEFAULT_YEAR = 1900;
  private static final long LAST_SHORT_YEAR = 2068;

  private static final int REMEMBERED_AFTER = 1 << 10;
  private static final int REMEMBERED_DAYS = 1 << 12;
  private static final int MAX_REMEMBERED_FORMAT = 64;

  private final String source;
  private final DateElement[] elements;
  private final Scanner in = new Scanner();
  private final long[] fields = new long[DateField.values().length];

  /** Whether the text depends on the day alone, and so is worth remembering for the next row. */
  private final boolean byDay;

  private long[] days = {};
  private byte[][] texts = {};
  private long written;

  DateFormat(String source, List<DateElement> elements) {
    byDay =
        source.length() <= MAX_REMEMBERED_FORMAT
            && elements.stream().noneMatch(DateElement::readsClock);
    this.source = source;
    this.elements = elements.toArray(DateElement[]::new);
  }

  List<DateElement> elements() {
    return List.of(elements);
  }

  /** Appends a time on the wall clock, which is ahead of UTC by an offset. */
  Text write(long local, long offset, Text out) {
    long day = Timestamps.day(local);
    if (!byDay || ++written < REMEMBERED_AFTER) {
      return write(day, Timestamps.timeOfDay(local), offset, out);
    }
    if (texts.length == 0) {
      days = new long[REMEMBERED_DAYS];
      texts = new byte[REMEMBERED_DAYS][];
    }
    int slot = (int) day & (REMEMBERED_DAYS - 1);
    if (texts[slot] == null) {
      days[slot] = day;
      texts[slot] = write(day, 0, 0, out.newSibling()).toBytes();
    }
    return days[slot] == day
        ? out.append(texts[slot], 0, texts[slot].length)
        : write(day, 0, 0, out);
  }

  private Text write(long day, long time, long offset, Text out) {
    for (DateElement element : elements) {
      if (element instanceof Fixed fixed) {
        out.append(fixed.text());
      } else if (element instanceof Name name) {
        out.append(name.names().get((int) name.field().of(day, time)));
      } else if (element instanceof Digits digits && digits.field() != DateField.OFFSET) {
        out.appendNumber(digits.field().of(day, time), digits.padded() ? digits.field().digits : 1);
      } else {
        TextForm.appendOffset(offset, out);
      }
    }
    return out;
  }

  /** The format that {@code strptime} makes of a text. */
  public static DateFormat ofPercent(String format) {
    return DateSyntax.percent(format);
  }

  /** Whether a text has this format's shape. The day that it names may still not exist. */
  public boolean matches(Text text) {
    in.reset(text.bytes(), text.start(), text.end());
    Arrays.fill(fields, ABSENT);
    boolean matches = true;
    for (DateElement element : elements) {
      in.skipSpaces();
      matches = matches && read(element);
    }
    return matches && in.atEnd();
  }

  /** The time that a text names: in UTC if it {@linkplain #hadOffset has an offset}. */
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
      scanned();
      return true;
    } catch (RangefoldException noSuchTime) {
      return false;
    }
  }

  public boolean hadOffset() {
    return has(DateField.OFFSET);
  }

  private long scanned() {
    return Timestamps.of(day(), time() - field(DateField.OFFSET, 0));
  }

  private boolean read(DateElement element) {
    if (element instanceof Fixed fixed) {
      return in.accept(fixed.text().strip());
    } else if (element instanceof Name name) {
      for (int value = 0; value < name.names().size(); value++) {
        String spelling = name.names().get(value).strip();
        if (!spelling.isEmpty() && in.accept(spelling)) {
          return set(name.field(), value);
        }
      }
      return false;
    }
    DateField field = ((Digits) element).field();
    if (field == DateField.OFFSET) {
      long offset = in.accept("z") ? 0 : in.offset();
      return offset != Scanner.NO_OFFSET && set(field, offset);
    }
    int start = in.position();
    long value = in.number(field.digits);
    boolean isFraction = field == DateField.MILLISECOND || field == DateField.MICROSECOND;
    return value >= 0
        && (isFraction
            ? set(DateField.MICROSECOND, value * Decimals.power(6 - (in.position() - start)))
            : set(field, value));
  }

  private long day() {
    long year = field(DateField.YEAR, field(DateField.ISO_YEAR, DEFAULT_YEAR));
    if (has(DateField.YEAR_OF_CENTURY)) {
      year =
          LAST_SHORT_YEAR
              - Math.floorMod(LAST_SHORT_YEAR - field(DateField.YEAR_OF_CENTURY, 0), 100);
    }
    if (has(DateField.MONTH) || has(DateField.DAY)) {
      return DateValues.makeDate(year, field(DateField.MONTH, 1), field(DateField.DAY, 1));
    }
    long first = DateValues.makeDate(year, 1, 1);
    long weekday =
        field(
            DateField.ISO_WEEKDAY,
            field(DateField.WEEKDAY, field(DateField.WEEKDAY_FROM_ONE, 0) - 1));
    long afterMonday = weekday < 0 ? 0 : (weekday + 6) % 7;
    if (has(DateField.ISO_WEEK)) {
      return Days.thursday(first + 3)
          - 3
          + 7 * (bounded(DateField.ISO_WEEK, 1, 53) - 1)
          + afterMonday;
    } else if (has(DateField.MONDAY_WEEK)) {
      return first
          + (8 - Days.weekday(first)) % 7
          + 7 * (bounded(DateField.MONDAY_WEEK, 0, 53) - 1)
          + afterMonday;
    } else if (has(DateField.SUNDAY_WEEK)) {
      return first
          + 7
          - Days.weekday(first)
          + 7 * (bounded(DateField.SUNDAY_WEEK, 0, 53) - 1)
          + Math.max(0, weekday) % 7;
    }
    return first + bounded(DateField.DAY_OF_YEAR, 1, Days.of(year + 1, 1, 1) - first) - 1;
  }

  private long time() {
    long hour =
        has(DateField.HOUR_OF_HALF)
            ? bounded(DateField.HOUR_OF_HALF, 1, 12) % 12 + 12 * field(DateField.HALF, 0)
            : field(DateField.HOUR, 0);
    return DateValues.makeTime(
            hour, field(DateField.MINUTE, 0), (double) field(DateField.SECOND, 0))
        + field(DateField.MICROSECOND, 0);
  }

  private long bounded(DateField field, long min, long max) {
    long value = field(field, min);
    if (value < min || value > max) {
      throw Timestamps.outOfRange();
    }
    return value;
  }

  private boolean has(DateField field) {
    return field(field, ABSENT) != ABSENT;
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap would box a number for each field of each row.
  private long field(DateField field, long otherwise) {
    return fields[field.ordinal()] == ABSENT ? otherwise : fields[field.ordinal()];
  }

  @SuppressWarnings("EnumOrdinal") // As above.
  private boolean set(DateField field, long value) {
    fields[field.ordinal()] = value;
    return true;
  }
}
