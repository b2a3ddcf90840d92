package io.rangefold.engine.file.csv;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rival ways to write a number (1,234.5 or 1.234,5) and a date (25/04/2026 or 04/25/2026). */
enum Convention {
  POINT,
  COMMA,
  DAY_FIRST,
  MONTH_FIRST;

  static final List<Convention> NUMBERS = List.of(POINT, COMMA);
  static final List<Convention> TIMES = List.of(DAY_FIRST, MONTH_FIRST);

  /** One thread's translator from a convention's spelling to SQL's. */
  interface Spelling {
    /**
     * The most digits after a point with which SQL's spelling means the same here; -1 if it may
     * never.
     */
    int keptPlaces();

    /** The text as SQL would spell it, which need not be a value; null if it surely is none. */
    @Nullable String respell(String text);

    /** Scans a cell, and returns it in SQL's spelling; null if it is no value. */
    default @Nullable String read(String cell, Literal value) {
      boolean kept = value.scan(cell) && value.fractionDigits <= keptPlaces();
      String respelt = kept ? cell : respell(cell);
      return kept || (respelt != null && value.scan(respelt)) ? respelt : null;
    }
  }

  boolean isNumber() {
    return this == POINT || this == COMMA;
  }

  /**
   * Whether the options leave it open. A format with the year last settles the order in all dates.
   */
  boolean isAllowed(CsvOptions options) {
    if (isNumber()) {
      return options.decimalSeparator().map(mark -> (mark == '.') == (this == POINT)).orElse(true);
    }
    return options
        .dateFormat()
        .or(options::timestampFormat)
        .map(format -> format.replace("%-", "%"))
        .filter(format -> format.matches("(?s).*(%d.*%m|%m.*%d).*%[yY].*"))
        .map(format -> (format.indexOf("%d") < format.indexOf("%m")) == (this == DAY_FIRST))
        .orElse(true);
  }

  Spelling spelling(CsvOptions options) {
    return isNumber()
        ? new NumberSpelling(this == COMMA)
        : new TimeSpelling(this == DAY_FIRST, options);
  }
}
