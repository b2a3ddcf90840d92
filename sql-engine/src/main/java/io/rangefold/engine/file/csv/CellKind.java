package io.rangefold.engine.file.csv;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A rough classification of a cell, which is enough to tell a header from a row of data. */
enum CellKind {
  /** Nothing, a sign for a missing value, or digits that make no value. */
  NEUTRAL,
  WORD,
  /** A number or a truth value. */
  NUMBER,
  TIME;

  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)|#?n/?a|nan|null|nil|none|unknown|[-+]?inf(inity)?|\\\\N|[-.?]+|#.+[!?]");

  private static final Pattern MONTH = Pattern.compile("(19|20)\\d\\d[-/]\\d\\d");

  /** The cell has no spaces around it. */
  static CellKind of(String cell, CsvOptions options) {
    Literal value = new Literal();
    boolean plain = value.scan(cell) && value.hasWord;
    if (cell.isEmpty()
        || options.syntax().nullTexts().contains(cell)
        || (!plain && MISSING.matcher(cell).matches())) {
      return NEUTRAL;
    } else if (plain
        || Stream.concat(options.numbers().stream(), options.times().stream())
            .anyMatch(each -> each.read(cell, value) != null)) {
      return (value.kinds & (Literal.TIME | Literal.ZONED)) == 0 ? NUMBER : TIME;
    } else if (MONTH.matcher(cell).matches()) {
      return TIME;
    }
    boolean digits = cell.chars().anyMatch(Character::isDigit);
    return digits && cell.codePoints().noneMatch(Character::isLetter) ? NEUTRAL : WORD;
  }

  boolean isValue() {
    return this == NUMBER || this == TIME;
  }
}
