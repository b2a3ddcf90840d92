package io.rangefold.runtime.function;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.function.DateElement.Digits;
import io.rangefold.runtime.function.DateElement.Fixed;
import io.rangefold.runtime.function.DateElement.Name;
import io.rangefold.runtime.function.DateElement.ZonePart;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Infinity;
import io.rangefold.runtime.value.Text;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Timestamps;
import io.rangefold.runtime.value.Zone;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes times and intervals in a format. It serves one thread. */
public final class DateWriter {
  private static final int REMEMBERED_AFTER = 1 << 10;
  private static final int REMEMBERED_DAYS = 1 << 12;
  private static final int MAX_REMEMBERED_FORMAT = 64;

  private final DateElement[] elements;

  /** Whether the text depends on the day alone, and so is worth remembering for the next row. */
  private final boolean byDay;

  private long[] days = {};
  private byte[][] texts = {};
  private long written;

  /** The zone's names in standard and in summer time. One writer meets one zone. */
  private final @Nullable String[] abbreviations = new String[2];

  private DateWriter(String format, List<DateElement> elements) {
    byDay =
        format.length() <= MAX_REMEMBERED_FORMAT
            && elements.stream().noneMatch(DateElement::readsClock);
    this.elements = elements.toArray(DateElement[]::new);
  }

  static DateWriter ofPercent(String format) {
    return new DateWriter(format, DateSyntax.parse(format));
  }

  static DateWriter ofTemplate(String template) {
    return new DateWriter(template, DateTemplate.parse(template));
  }

  /** Appends a timestamp of so many microseconds, and some nanoseconds more. */
  Text write(long time, int nanos, Text out) {
    return write(time, nanos, 0, null, out);
  }

  /** Appends an instant as the session's clock shows it. */
  Text write(long instant, int nanos, Zone zone, Query query, Text out) {
    long local = zone.toLocal(instant);
    return write(local, nanos, local - instant, query.options().timeZone(), out);
  }

  private Text write(long local, int nanos, long offset, @Nullable ZoneId zone, Text out) {
    if (Infinity.isTimestamp(local)) {
      return out.append(Infinity.text(local));
    }
    if (!byDay || ++written < REMEMBERED_AFTER) {
      return writeElements(local, nanos, offset, zone, out);
    }
    if (texts.length == 0) {
      days = new long[REMEMBERED_DAYS];
      texts = new byte[REMEMBERED_DAYS][];
    }
    long day = Timestamps.day(local);
    int slot = (int) day & (REMEMBERED_DAYS - 1);
    if (texts[slot] == null) {
      days[slot] = day;
      texts[slot] = writeElements(local, 0, 0, null, out.newSibling()).toBytes();
    }
    return days[slot] == day
        ? out.append(texts[slot], 0, texts[slot].length)
        : writeElements(local, 0, 0, null, out);
  }

  private Text writeElements(long local, long nanos, long offset, @Nullable ZoneId zone, Text out) {
    long day = Timestamps.day(local);
    long time = Timestamps.timeOfDay(local);
    for (DateElement element : elements) {
      if (element instanceof Fixed fixed) {
        out.append(fixed.text());
      } else if (element instanceof Digits digits) {
        DateField field = digits.field();
        append(digits, field.readsClock() ? field.ofClock(time, nanos) : field.ofDay(day), out);
      } else if (element instanceof Name name) {
        DateField field = name.field();
        long value = field.readsClock() ? field.ofClock(time, 0) : field.ofDay(day);
        out.append(name.names().get((int) value));
      } else if (element instanceof ZonePart part) {
        append(part, local - offset, offset, zone, out);
      }
    }
    return out;
  }

  /** Appends an interval, whose fields keep their signs and do not carry into one another. */
  Text write(Interval interval, Text out) {
    for (DateElement element : elements) {
      if (element instanceof Fixed fixed) {
        out.append(fixed.text());
      } else if (element instanceof Digits digits) {
        if (digits.field() != DateField.QUARTER || interval.months() % 12 != 0) {
          append(digits, digits.field().ofInterval(interval), out);
        }
      } else if (element instanceof Name name) {
        out.append(nameIn(interval, name));
      } else if (element instanceof ZonePart) {
        throw DateField.notInInterval();
      }
    }
    return out;
  }

  private static String nameIn(Interval interval, Name name) {
    if (name.field() == DateField.HALF) {
      return name.names().get((int) DateField.HALF.ofInterval(interval));
    } else if (!name.names().get(1).strip().equalsIgnoreCase(RomanNumerals.of(1))) {
      throw DateField.notInInterval();
    }
    // Negative months count back from December.
    int months = interval.months();
    int month = months > 0 ? (months - 1) % 12 + 1 : Math.floorMod(months, 12) + 1;
    return months == 0 ? "" : name.names().get(month);
  }

  private static void append(Digits digits, long whole, Text out) {
    DateField field = digits.field();
    int width = digits.width();
    long value = whole;
    if (field.isFraction()) {
      value /= Decimals.power(field.digits - width);
    } else if (width < field.digits) {
      value %= Decimals.power(width);
    } else if (field == DateField.GROUPED_YEAR) {
      out.appendNumber(value / 1_000, 1).appendByte(',');
      value %= 1_000;
      width = 3;
    }
    if (value < 0 && signTakesADigit(field)) {
      width--;
    }
    out.appendNumber(value, digits.padded() || field == DateField.GROUPED_YEAR ? width : 1);
    if (digits.suffix() != Suffix.NONE) {
      out.append(digits.suffix().after(value));
    }
  }

  /** PostgreSQL writes three days ago as -3, and three hours ago as -03. */
  private static boolean signTakesADigit(DateField field) {
    return switch (field) {
      case GROUPED_YEAR, WEEK_OF_YEAR, DAY, DAY_OF_YEAR, FRACTION, ROUNDED_FRACTION -> true;
      default -> false;
    };
  }

  private void append(ZonePart part, long instant, long offset, @Nullable ZoneId zone, Text out) {
    long hours = Math.abs(offset) / MICROS_PER_HOUR;
    long minutes = Math.abs(offset) / MICROS_PER_MINUTE % 60;
    switch (part.kind()) {
      case EXACT_OFFSET -> TextForm.appendOffset(offset, out);
      case OFFSET -> {
        out.appendByte(offset < 0 ? '-' : '+').appendNumber(hours, part.padded() ? 2 : 1);
        if (minutes != 0) {
          out.appendByte(':').appendNumber(minutes, 2);
        }
      }
      case OFFSET_HOURS -> out.appendByte(offset < 0 ? '-' : '+').appendNumber(hours, 2);
      case OFFSET_MINUTES -> out.appendNumber(minutes, 2);
      case ABBREVIATION -> out.append(abbreviation(instant, zone));
      case SMALL_ABBREVIATION -> out.append(abbreviation(instant, zone).toLowerCase(Locale.ROOT));
    }
  }

  private String abbreviation(long micros, @Nullable ZoneId zone) {
    if (zone == null) {
      return "";
    }
    Instant instant = Timestamps.toInstant(micros);
    int season = zone.getRules().isDaylightSavings(instant) ? 1 : 0;
    String name = abbreviations[season];
    if (name == null) {
      name = DateTimeFormatter.ofPattern("zzz", Locale.US).format(instant.atZone(zone));
      abbreviations[season] = name;
    }
    return name.equals("Z") ? "UTC" : name;
  }
}
