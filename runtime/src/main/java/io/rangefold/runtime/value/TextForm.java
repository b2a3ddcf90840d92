package io.rangefold.runtime.value;

import static io.rangefold.runtime.value.Timestamps.MICROS_PER_HOUR;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_MINUTE;
import static io.rangefold.runtime.value.Timestamps.MICROS_PER_SECOND;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Writes values as SQL prints them. {@link TextParser} reads every such text back unchanged. */
public final class TextForm {
  private static final int MIN_PLAIN_EXPONENT = -4;
  private static final int MAX_PLAIN_EXPONENT = 15;

  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

  private TextForm() {}

  /** A cell's text, or null for NULL. */
  public static @Nullable String format(DataType type, Column column, int row, ZoneId zone) {
    if (column.isNull(row)) {
      return null;
    }
    long word = column.words()[row];
    return switch (type.layout()) {
      case WORD, WIDE ->
          append(type, column.high(row), word, new Zone(zone), new Text()).toString();
      case BYTES -> {
        Text text = new Text().view(column.dictionary(), word);
        if (type.isNested()) {
          yield NestedText.append(new NestedCodec(type), text, new Zone(zone), new Text())
              .toString();
        }
        yield (type.kind() == TypeKind.VARBINARY ? appendBinary(text, new Text()) : text)
            .toString();
      }
    };
  }

  /** A boxed value's text. */
  public static String format(DataType type, Object value, ZoneId zone) {
    return String.valueOf(format(type, Values.column(type, value), 0, zone));
  }

  /** Appends a value that is held in words. Only a two-word type reads {@code high}. */
  public static Text append(DataType type, long high, long word, Zone zone, Text out) {
    if (!type.kind().isZoned() || Infinity.isTimestamp(word)) {
      return append(type, high, word, out);
    }
    Moment instant = Moment.ofWord(type.kind(), word);
    long local = zone.toLocal(instant.micros());
    appendOffset(local - instant.micros(), appendTimestamp(local, instant.nanos(), out));
    return appendEra(Timestamps.day(local), out);
  }

  /** As with a zone, for the types whose text does not depend on one. */
  public static Text append(DataType type, long high, long word, Text out) {
    if (Infinity.is(type.kind(), word)) {
      return out.append(Infinity.text(word));
    }
    return switch (type.kind()) {
      case BOOLEAN -> out.append(word != 0 ? "true" : "false");
      case TINYINT, SMALLINT, INTEGER, BIGINT -> out.appendNumber(word, 1);
      case REAL, DOUBLE -> appendFloating(Double.longBitsToDouble(word), type, out);
      case DECIMAL -> appendDecimal(type.isWide() ? high : word >> 63, word, type.scale(), out);
      case DATE -> appendEra(word, appendDate(word, out));
      case TIME -> appendTime(word, 0, out);
      case TIMESTAMP -> appendEra(Timestamps.day(word), appendTimestamp(word, 0, out));
      case TIMESTAMP_NS -> appendTimestamp(Nanos.micros(word), Nanos.rest(word), out);
      case INTERVAL -> appendInterval(Interval.ofWords(high, word), out);
      case UUID -> out.append(Uuids.box(high, word).toString());
      case VARCHAR, VARBINARY, JSON, LIST, STRUCT, MAP, TIMESTAMPTZ, TIMESTAMPTZ_NS ->
          throw new IllegalArgumentException(type.toString());
    };
  }

  public static Text appendBinary(Text binary, Text out) {
    return appendHex(binary, out.append("\\x"));
  }

  /** Appends two lower-case hexadecimal digits for each byte. */
  public static Text appendHex(Text binary, Text out) {
    int next = out.extend(2L * binary.length());
    for (int at = binary.start(); at < binary.end(); at++) {
      out.bytes()[next++] = HEX_DIGITS[binary.bytes()[at] >> 4 & 0xF];
      out.bytes()[next++] = HEX_DIGITS[binary.bytes()[at] & 0xF];
    }
    return out;
  }

  /** Appends an offset from UTC as {@code +02}, or {@code +05:30} where it has minutes. */
  public static Text appendOffset(long micros, Text out) {
    long seconds = Math.abs(micros) / MICROS_PER_SECOND;
    out.appendByte(micros < 0 ? '-' : '+').appendNumber(seconds / 3600, 2);
    if (seconds % 3600 != 0) {
      out.appendByte(':').appendNumber(seconds / 60 % 60, 2);
    }
    return seconds % 60 == 0 ? out : out.appendByte(':').appendNumber(seconds % 60, 2);
  }

  private static Text appendFloating(double value, DataType type, Text out) {
    if (!Double.isFinite(value) || value == 0) {
      return out.append(Double.toString(value));
    }
    BigDecimal digits =
        type.kind() == TypeKind.REAL ? Doubles.shortest((float) value) : Doubles.shortest(value);
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= MIN_PLAIN_EXPONENT && exponent <= MAX_PLAIN_EXPONENT) {
      int scale = Math.max(1, digits.scale());
      long unscaled = digits.scaleByPowerOfTen(scale).longValue();
      return appendDecimal(unscaled >> 63, unscaled, scale, out);
    }
    return out.append(digits.scaleByPowerOfTen(-exponent).toPlainString())
        .append(exponent < 0 ? "e-" : "e+")
        .appendNumber(Math.abs(exponent), 2);
  }

  private static Text appendDecimal(long high, long low, int scale, Text out) {
    if (high != low >> 63 || scale > DataType.MAX_WORD_DIGITS) {
      return out.append(Decimals.toBigDecimal(high, low, scale).toPlainString());
    }
    if (scale == 0) {
      return out.appendNumber(low, 1);
    }
    long unit = Decimals.power(scale);
    if (low < 0) {
      out.appendByte('-');
    }
    out.appendNumber(Math.abs(low / unit), 1).appendByte('.');
    return out.appendNumber(Math.abs(low % unit), scale);
  }

  private static Text appendDate(long days, Text out) {
    Days.Civil date = Days.civil(days);
    out.appendNumber(date.year() > 0 ? date.year() : 1 - date.year(), 4).appendByte('-');
    return out.appendNumber(date.month(), 2).appendByte('-').appendNumber(date.day(), 2);
  }

  private static Text appendEra(long days, Text out) {
    return days < Days.of(1, 1, 1) ? out.append(" BC") : out;
  }

  private static Text appendTimestamp(long timestamp, int nanos, Text out) {
    appendDate(Timestamps.day(timestamp), out).appendByte(' ');
    return appendTime(Timestamps.timeOfDay(timestamp), nanos, out);
  }

  /** Writes the size of a time, without its sign. */
  private static Text appendTime(long micros, int nanos, Text out) {
    out.appendNumber(Math.abs(micros / MICROS_PER_HOUR), 2).appendByte(':');
    out.appendNumber(Math.abs(micros / MICROS_PER_MINUTE % 60), 2).appendByte(':');
    out.appendNumber(Math.abs(micros / MICROS_PER_SECOND % 60), 2);
    long fraction = Math.abs(micros % MICROS_PER_SECOND);
    int digits = 6;
    if (nanos != 0) {
      fraction = fraction * Nanos.PER_MICRO + nanos;
      digits = 9;
    } else if (fraction == 0) {
      return out;
    }
    for (; fraction % 10 == 0; digits--) {
      fraction /= 10;
    }
    return out.appendByte('.').appendNumber(fraction, digits);
  }

  private static Text appendInterval(Interval interval, Text out) {
    int start = out.length();
    appendUnit(interval.months() / 12, " year", start, out);
    appendUnit(interval.months() % 12, " month", start, out);
    appendUnit(interval.days(), " day", start, out);
    if (interval.micros() == 0 && out.length() > start) {
      return out;
    }
    out.append(out.length() > start ? " " : "").append(interval.micros() < 0 ? "-" : "");
    return appendTime(interval.micros(), 0, out);
  }

  private static void appendUnit(int count, String unit, int start, Text out) {
    if (count != 0) {
      out.append(out.length() > start ? " " : "").appendNumber(count, 1).append(unit);
      out.append(Math.abs(count) == 1 ? "" : "s");
    }
  }
}
