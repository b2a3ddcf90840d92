package io.rangefold.engine.file.csv;

import io.rangefold.runtime.arrow.Words;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Interval;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.Days;
import io.rangefold.runtime.value.Decimals;
import io.rangefold.runtime.value.Doubles;
import io.rangefold.runtime.value.Timestamps;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch of cells in one quick pass, if each is empty or is spelt as programs spell values:
 * {@code -12.5}, {@code 2026-04-03} or {@code 2026-04-03 10:30:00}. Any other batch is left to the
 * parsers, which would give the same values for these.
 *
 * <p>Cells of one {@linkplain #shape shape} tell the same about their column's type.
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

  private final boolean applies;
  private final int[] shapes = new int[Batch.MAX_ROWS];

  UsualValues(CsvOptions options) {
    String nullText = options.syntax().nullText();
    applies = nullText.chars().noneMatch(Character::isDigit);
  }

  /** Returns whether all the cells are usual. Only then do the words hold their digits or times. */
  boolean scan(Cells cells, int rows, long[] words) {
    char[] text = cells.characters();
    for (int row = 0; row < rows && applies; row++) {
      int from = cells.start(row);
      int to = cells.end(row);
      int shape;
      if (from == to) {
        words[row] = 0;
        shape = cells.isQuoted(row) ? UNUSUAL : EMPTY;
      } else if (to - from >= DATE_LENGTH && text[from + 4] == '-') {
        shape = time(text, from, to, words, row);
      } else {
        shape = number(text, from, to, words, row);
      }
      if (shape == UNUSUAL) {
        return false;
      }
      shapes[row] = shape | (cells.isQuoted(row) ? QUOTED : 0);
    }
    return applies;
  }

  /** That of a cell that was scanned: a number of a few bits. */
  int shape(int row) {
    return shapes[row];
  }

  /** Makes the words that were scanned a column; null if the type does not hold all as they are. */
  @Nullable Column convert(DataType type, int rows, ColumnBuffer scanned) {
    long[] words = scanned.words();
    boolean fits =
        switch (type.kind()) {
          case DATE -> allHave(DATE, rows);
          case TIMESTAMP -> allHave(TIMESTAMP, rows);
          case DOUBLE -> toDoubles(words, rows);
          case DECIMAL ->
              type.layout() == Layout.WORD && scale(type.precision(), type.scale(), words, rows);
          case INTEGER ->
              scale(DataType.MAX_WORD_DIGITS, 0, words, rows)
                  && Words.within(words, rows, Integer.MIN_VALUE, Integer.MAX_VALUE);
          case TINYINT, SMALLINT, BIGINT ->
              scale(DataType.MAX_WORD_DIGITS, 0, words, rows)
                  && Words.fit(type, Column.ofWords(words, null), rows);
          default -> false;
        };
    return fits ? Column.ofWords(words, markNulls(scanned.nulls(), rows)) : null;
  }

  private boolean @Nullable [] markNulls(boolean[] nulls, int rows) {
    boolean some = false;
    for (int row = 0; row < rows; row++) {
      nulls[row] = shapes[row] == EMPTY;
      some |= nulls[row];
    }
    return some ? nulls : null;
  }

  private boolean allHave(int shape, int rows) {
    int others = 0;
    for (int row = 0; row < rows; row++) {
      others |= shapes[row];
    }
    return (others & ~(shape | QUOTED)) == 0;
  }

  private boolean toDoubles(long[] words, int rows) {
    for (int row = 0; row < rows; row++) {
      if (isTime(shapes[row])) {
        return false;
      }
      double size = Doubles.of(Math.abs(words[row]), -(shapes[row] & PLACES));
      words[row] = Double.doubleToRawLongBits(size) | (words[row] & Long.MIN_VALUE);
    }
    return true;
  }

  private boolean scale(int precision, int scale, long[] words, int rows) {
    for (int row = 0; row < rows; row++) {
      int shift = scale - (shapes[row] & PLACES);
      if (isTime(shapes[row])
          || shift < 0
          || (shapes[row] >> PLACES_BITS & PLACES) + scale > precision) {
        return false;
      }
      words[row] *= Decimals.power(shift);
    }
    return true;
  }

  private static boolean isTime(int shape) {
    return (shape & NUMBER) == 0 && shape != EMPTY;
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
