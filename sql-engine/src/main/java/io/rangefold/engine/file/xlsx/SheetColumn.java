package io.rangefold.engine.file.xlsx;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.Nanos;
import io.rangefold.runtime.value.TextForm;
import io.rangefold.runtime.value.Timestamps;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/**
 * Writes the cells of one column. A value is a number or a date only if a spreadsheet holds it
 * exactly. Any other is its text, and text is never a formula.
 */
final class SheetColumn {
  private static final int MAX_CHARACTERS = 32_767;
  private static final int MAX_SHOWN_PLACES = 30;
  private static final long DAY_ZERO = Days.of(1899, 12, 30);

  /** Spreadsheets disagree about earlier days, because Excel takes 1900 for a leap year. */
  private static final long FIRST_DAY = Days.of(1900, 3, 1);

  private static final long LAST_DAY = Days.of(9999, 12, 31);
  private static final String NOT_XML = "\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF";

  /** What XML cannot hold, and an underscore that a reader would take to begin such an escape. */
  private static final Pattern ESCAPED =
      Pattern.compile("[" + NOT_XML + "]|_(?=x\\p{XDigit}{4}[_" + NOT_XML + "])");

  private final Worksheet sheet;
  private final int index;
  private final String name;
  private final DataType type;
  private final ZoneId zone;
  private final @Nullable String format;

  SheetColumn(Worksheet sheet, int index, Field field, ZoneId zone) {
    this.sheet = sheet;
    this.index = index;
    this.name = field.name();
    this.type = field.type();
    this.zone = zone;
    format =
        switch (type.kind()) {
          case BIGINT, DECIMAL ->
              type.scale() == 0 ? "0" : "0." + "0".repeat(Math.min(type.scale(), MAX_SHOWN_PLACES));
          case DATE -> "yyyy-mm-dd";
          case TIME -> "hh:mm:ss";
          case TIMESTAMP, TIMESTAMP_NS -> "yyyy-mm-dd hh:mm:ss";
          default -> null;
        };
    if (format != null) {
      // A number that is wider than its column is shown as ####.
      sheet.width(index, Math.max(format.length(), type.kind().isNumber() ? 14 : 0) + 5);
    }
  }

  void writeName() {
    writeText(0, name);
    sheet.style(0, index).bold().set();
  }

  void write(Column values, int count, int firstRow) {
    if (format != null && count > 0) {
      sheet.range(firstRow, index, firstRow + count - 1, index).style().format(format).set();
    }
    for (int i = 0; i < count; i++) {
      if (!values.isNull(i) && !writeExactly(firstRow + i, values, i)) {
        writeText(firstRow + i, requireNonNull(TextForm.format(type, values, i, zone)));
      }
    }
  }

  private boolean writeExactly(int row, Column values, int i) {
    long word = values.words()[i];
    return switch (type.kind()) {
      case BOOLEAN -> {
        sheet.value(row, index, word != 0);
        yield true;
      }
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> {
        BigDecimal number = Decimals.toBigDecimal(values.high(i), word, type.scale());
        yield number.stripTrailingZeros().precision() <= Doubles.SAFE_DIGITS
            && writeNumber(row, number);
      }
      case REAL, DOUBLE -> writeFloating(row, Double.longBitsToDouble(word));
      case DATE -> isDay(word) && writeNumber(row, word - DAY_ZERO);
      case TIME -> writeTime(row, 0, word);
      case TIMESTAMP -> writeTimestamp(row, word);
      case TIMESTAMP_NS -> Nanos.rest(word) == 0 && writeTimestamp(row, Nanos.micros(word));
      default -> false;
    };
  }

  private boolean writeFloating(int row, double value) {
    if (value == 0) {
      return writeNumber(row, 0);
    }
    return Double.isFinite(value)
        && Math.abs(value) >= Double.MIN_NORMAL
        && writeNumber(
            row, type.kind() == TypeKind.REAL ? Doubles.shortest((float) value) : (Number) value);
  }

  private boolean writeTimestamp(int row, long timestamp) {
    long day = Timestamps.day(timestamp);
    return isDay(day) && writeTime(row, day - DAY_ZERO, Timestamps.timeOfDay(timestamp));
  }

  /** A spreadsheet counts days, and rounds their fractions to milliseconds. */
  private boolean writeTime(int row, long days, long micros) {
    if (micros % Timestamps.MICROS_PER_MILLI != 0) {
      return false;
    } else if (micros % Timestamps.MICROS_PER_SECOND != 0) {
      sheet.style(row, index).format(format + ".000").set();
    }
    return writeNumber(row, days + (double) micros / Interval.MICROS_PER_DAY);
  }

  private boolean writeNumber(int row, Number value) {
    sheet.value(row, index, value);
    return true;
  }

  /** Inline, because a table of shared strings would have to stay in memory. */
  private void writeText(int row, String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "row %d, column \"%s\" has %d characters, and a cell holds at most %d"
              .formatted(row + 1, name, text.length(), MAX_CHARACTERS));
    }
    String escaped =
        ESCAPED
            .matcher(text)
            .replaceAll(found -> "_x%04X_".formatted(found.group().codePointAt(0)));
    if (escaped.strip().length() == escaped.length()) {
      sheet.inlineString(row, index, escaped);
    } else {
      // Only in this form does the library tell readers to keep the spaces at the ends.
      sheet.inlineString(row, index, RichText.builder().run(escaped).end().build());
    }
  }

  private static boolean isDay(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
