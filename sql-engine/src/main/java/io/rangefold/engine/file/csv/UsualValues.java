package io.rangefold.engine.file.csv;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.Timestamps;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's cells straight from the splitter's buffer, if they are empty or are spelt as
 * programs spell values: {@code -12.5}, {@code 2026-04-03} or {@code 2026-04-03 10:30:00}. Others
 * are left to the parsers, which would give the same values for these.
 *
 * <p>A cell's <em>shape</em> is all that matters of it to the column's type.
 */
final class UsualValues {
  private static final int UNUSUAL = -1;
  private static final int EMPTY = 0;

  // A number's shape is its digits before the point, a lone 0 not counted, and those after it.
  private static final int PLACES_BITS = 5;
  private static final int PLACES = (1 << PLACES_BITS) - 1;
  private static final int NUMBER = 1 << (2 * PLACES_BITS);
  private static final int DATE = 1;
  private static final int TIMESTAMP = 2;
  private static final int QUOTED = 2 * NUMBER;

  private static final int DATE_LENGTH = "2026-04-03".length();
  private static final int TIMESTAMP_LENGTH = "2026-04-03 10:30:00".length();
  private static final int MAX_NUMBER_LENGTH = 23;
  private static final long ROOM_FOR_A_DIGIT = 10_000_000_000_000_000L;

  /** Null while the type is being inferred. */
  private final @Nullable DataType type;

  /** A bit for each shape whose cells are taken. */
  private final long[] admitted = new long[2 * QUOTED / Long.SIZE];

  private final short[] shapes = new short[Batch.MAX_ROWS];

  /** A number's digits, or a time's word. */
  private final long[] values = new long[Batch.MAX_ROWS];

  private UsualValues(@Nullable DataType type) {
    this.type = type;
  }

  /** Takes the cells that a type holds just as they are spelt. Null if none would be taken. */
  static @Nullable UsualValues of(DataType type, CsvOptions options) {
    return type.layout() != Layout.WORD || mayPassForValue(options) ? null : new UsualValues(type);
  }

  /** For inference: takes the cells that tell nothing new, having the shape of an earlier one. */
  static @Nullable UsualValues ofSeenShapes(CsvOptions options) {
    // Under a format such as %Y%m%d, one number is a date and another of its shape is not.
    return options.hasTimeFormat() || mayPassForValue(options) ? null : new UsualValues(null);
  }

  /** Returns whether it has read the cell. */
  boolean take(int row, char[] text, int from, int to, boolean quoted) {
    int shape;
    if (from == to) {
      values[row] = 0;
      shape = quoted ? UNUSUAL : EMPTY;
    } else if (to - from >= DATE_LENGTH && text[from + 4] == '-') {
      shape = time(text, from, to, values, row);
    } else {
      shape = number(text, from, to, values, row);
    }
    shape |= quoted ? QUOTED : 0;
    boolean taken = shape >= 0 && ((admitted[shape >> 6] & (1L << shape)) != 0 || admit(shape));
    shapes[row] = (short) (taken ? shape : NUMBER);
    return taken;
  }

  /** Writes the rows that were taken, and anything in the others. Returns whether one is NULL. */
  boolean convert(int rows, long[] words, boolean[] nulls) {
    DataType known = Objects.requireNonNull(type);
    switch (known.kind()) {
      case DOUBLE -> toDoubles(rows, words);
      case DECIMAL -> toDecimals(known.scale(), rows, words);
      default -> System.arraycopy(values, 0, words, 0, rows);
    }
    return markNulls(rows, nulls);
  }

  private static boolean mayPassForValue(CsvOptions options) {
    return options.syntax().nullText().chars().anyMatch(Character::isDigit);
  }

  /** Returns whether the first cell of a shape is taken. */
  private boolean admit(int shape) {
    if (type == null || shape == EMPTY || holds(type, shape & ~QUOTED)) {
      admitted[shape >> 6] |= 1L << shape;
      return type != null;
    }
    return false;
  }

  private static boolean holds(DataType type, int shape) {
    int wholeDigits =
        switch (type.kind()) {
          case TINYINT -> 2;
          case SMALLINT -> 4;
          case INTEGER -> 9;
          case BIGINT -> DataType.MAX_WORD_DIGITS;
          case DECIMAL -> type.precision() - type.scale();
          default -> -1;
        };
    return switch (type.kind()) {
      case DATE -> shape == DATE;
      case TIMESTAMP -> shape == TIMESTAMP;
      case DOUBLE -> shape >= NUMBER;
      default ->
          shape >= NUMBER
              && (shape >> PLACES_BITS & PLACES) <= wholeDigits
              && (shape & PLACES) <= type.scale();
    };
  }

  private boolean markNulls(int rows, boolean[] nulls) {
    boolean some = false;
    for (int row = 0; row < rows; row++) {
      nulls[row] = shapes[row] == EMPTY;
      some |= nulls[row];
    }
    return some;
  }

  private void toDoubles(int rows, long[] words) {
    for (int row = 0; row < rows; row++) {
      double size = Doubles.of(Math.abs(values[row]), -(shapes[row] & PLACES));
      words[row] = Double.doubleToRawLongBits(size) | (values[row] & Long.MIN_VALUE);
    }
  }

  private void toDecimals(int scale, int rows, long[] words) {
    for (int row = 0; row < rows; row++) {
      words[row] = values[row] * Decimals.power(scale - (shapes[row] & PLACES));
    }
  }

  /** A usual number is no code, and loses nothing as a DOUBLE. */
  private static int number(char[] text, int from, int to, long[] words, int row) {
    int first = text[from] == '-' ? from + 1 : from;
    int point = to;
    long digits = 0;
    for (int at = first; at < to; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9 && digits < ROOM_FOR_A_DIGIT) {
        digits = 10 * digits + digit;
      } else if (text[at] == '.' && point == to) {
        point = at;
      } else {
        return UNUSUAL;
      }
    }
    int whole = point - first;
    int places = Math.max(0, to - point - 1);
    boolean zero = whole > 0 && text[first] == '0';
    boolean odd =
        whole == 0 || point == to - 1 || (zero && whole > 1) || (digits == 0 && first > from);
    boolean lossless =
        whole + places <= Doubles.SAFE_DIGITS
            || (places > 0
                && to - first <= MAX_NUMBER_LENGTH
                && Doubles.isShortest(digits, places));
    words[row] = first > from ? -digits : digits;
    return odd || !lossless ? UNUSUAL : NUMBER | (zero ? 0 : whole) << PLACES_BITS | places;
  }

  private static int time(char[] text, int from, int to, long[] words, int row) {
    int century = pair(text, from);
    int year = pair(text, from + 2);
    int month = pair(text, from + 5);
    int day = pair(text, from + 8);
    if (century <= 0
        || year < 0
        || text[from + 7] != '-'
        || !Days.exists(100L * century + year, month, day)) {
      return UNUSUAL;
    }
    words[row] = Days.of(100L * century + year, month, day);
    if (to - from == DATE_LENGTH) {
      return DATE;
    }
    int seconds = to - from == TIMESTAMP_LENGTH ? clock(text, from + DATE_LENGTH) : UNUSUAL;
    words[row] = words[row] * Interval.MICROS_PER_DAY + seconds * Timestamps.MICROS_PER_SECOND;
    return seconds < 0 ? UNUSUAL : TIMESTAMP;
  }

  /** The seconds since midnight that follow a date, or a negative number. */
  private static int clock(char[] text, int from) {
    int hour = pair(text, from + 1);
    int minute = pair(text, from + 4);
    int second = pair(text, from + 7);
    boolean marked =
        (text[from] == ' ' || text[from] == 'T') && text[from + 3] == ':' && text[from + 6] == ':';
    boolean valid = (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
    return marked && valid ? (60 * hour + minute) * 60 + second : UNUSUAL;
  }

  /** Two digits, or a negative number. */
  private static int pair(char[] text, int from) {
    int tens = text[from] - '0';
    int ones = text[from + 1] - '0';
    return (10 * tens + ones) | (tens | ones | (9 - tens) | (9 - ones)) >> 31;
  }
}
