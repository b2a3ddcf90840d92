package io.rangefold.engine.file.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column have in common, from which its type and spelling are inferred. */
final class ColumnProfile {
  private static final Pattern DIGITS = Pattern.compile("\\+?\\d+");

  private final Contest<Tally.Numbers> numbers;
  private final Contest<Tally.Times> times;
  private boolean booleans = true;
  private boolean someValue;
  private boolean someUnquotedValue;
  private boolean someEmptyText;

  ColumnProfile(CsvOptions options) {
    numbers =
        new Contest<>(NumberRespeller.styles(options).stream().map(Tally.Numbers::new).toList());
    times =
        new Contest<>(
            TimeRespeller.orders(options).stream()
                .map(order -> new Tally.Times(order, options))
                .toList());
  }

  /** Whether a text is a number, a date, a time or a truth value, as a column's name seldom is. */
  static boolean isValue(String cell, CsvOptions options) {
    return DIGITS.matcher(cell).matches() || !of(cell, options).type().equals(DataType.VARCHAR);
  }

  static boolean isTime(String cell, CsvOptions options) {
    return of(cell, options).times.type() != null;
  }

  private static ColumnProfile of(String cell, CsvOptions options) {
    byte[] bytes = cell.getBytes(UTF_8);
    ColumnProfile profile = new ColumnProfile(options);
    if (bytes.length > 0) {
      profile.add(bytes, 0, bytes.length);
    }
    return profile;
  }

  static boolean isBoolean(byte[] bytes, int from, int to) {
    String word = to - from == "true".length() ? "true" : "false";
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      same = (bytes[from + i] | ' ') == word.charAt(i);
    }
    return same;
  }

  /** Whether the column is known to be text, whatever its other values are. */
  boolean isText() {
    return !booleans && numbers.isOver() && times.isOver();
  }

  void add(Cells cells) {
    for (int cell = 0; cell < cells.count() && !isText(); cell++) {
      int from = cells.trimmedStart(cell);
      int to = cells.trimmedEnd(cell, from);
      if (from == to) {
        someEmptyText |= cells.isQuoted(cell);
      } else if (!cells.isNull(cell)) {
        someUnquotedValue |= !cells.isQuoted(cell);
        add(cells.bytes(), from, to);
      }
    }
  }

  void include(ColumnProfile other) {
    numbers.include(other.numbers);
    times.include(other.times);
    booleans &= other.booleans;
    someValue |= other.someValue;
    someUnquotedValue |= other.someUnquotedValue;
    someEmptyText |= other.someEmptyText;
  }

  /** Whether the numbers can only be read with a decimal comma. */
  boolean hasDecimalComma() {
    return numbers.type() != null && styles().equals(List.of(NumberStyle.COMMA));
  }

  /**
   * How to read the column.
   *
   * @param declared its type, unless that is to be inferred
   */
  ColumnReading reading(@Nullable DataType declared) {
    return new ColumnReading(
        declared == null ? type() : declared,
        declared == null,
        declared != null || !someUnquotedValue,
        numbers.disputed() == null ? styles() : List.of(NumberStyle.POINT),
        times.leaders().stream().map(tally -> tally.respeller().order).toList());
  }

  /**
   * The error to give if the values have two meanings in a type. 1.234 has its usual one, unless
   * the file has decimal commas elsewhere, or has the semicolons that go with those and such as 15
   * beside it.
   */
  @Nullable RangefoldException ambiguity(
      String column, ColumnReading reading, boolean commasNearby, boolean semicolons) {
    String number = numbers.disputed();
    boolean pointsMayGroup = commasNearby || (semicolons && numbers.leaders().get(0).hasInteger());
    if (reading.isNumber() && number != null && (pointsMayGroup || number.contains(","))) {
      return new RangefoldException(
          ErrorCode.INVALID_CAST,
          ("'%s' in column \"%s\" is ambiguous: its mark may group thousands or be the decimal"
                  + " separator. Give decimal_separator = '.' or decimal_separator = ','")
              .formatted(number, column));
    } else if (reading.isTime() && times.disputed() != null) {
      return new RangefoldException(
          ErrorCode.INVALID_DATETIME,
          ("'%s' in column \"%s\" is ambiguous: the day or the month may come first. Give"
                  + " dateformat = '%%d/%%m/%%Y' or dateformat = '%%m/%%d/%%Y'")
              .formatted(times.disputed(), column));
    }
    return null;
  }

  private void add(byte[] bytes, int from, int to) {
    someValue = true;
    booleans = booleans && isBoolean(bytes, from, to);
    numbers.add(bytes, from, to);
    times.add(bytes, from, to);
  }

  /** Where values are in quotes too, {@code ""} may be a missing number; elsewhere it is text. */
  private DataType type() {
    if (!someValue || (someEmptyText && someUnquotedValue)) {
      return DataType.VARCHAR;
    } else if (booleans) {
      return DataType.BOOLEAN;
    }
    // A date can be a number too, where a format such as %Y%m%d says that it is one.
    DataType time = times.type();
    return time != null ? time : Objects.requireNonNullElse(numbers.type(), DataType.VARCHAR);
  }

  private List<NumberStyle> styles() {
    return numbers.leaders().stream().map(tally -> tally.respeller().style).toList();
  }
}
