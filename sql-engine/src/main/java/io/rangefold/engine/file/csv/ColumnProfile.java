package io.rangefold.engine.file.csv;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.TypeKind;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the values of one column in one file show about its type and format. The files of a glob
 * share a column's type, but each has its own format.
 */
final class ColumnProfile extends CellSink {
  private static final int TIMES = Literal.DATE | Literal.TIME | Literal.TIMESTAMP | Literal.ZONED;

  // What has been seen. An amount has a point, a space or a zero before a digit, as no list of
  // integers has.
  private static final int QUOTED_VALUE = 1;
  private static final int BARE_VALUE = 2;
  private static final int EMPTY_TEXT = 4;
  private static final int INTEGER = 8;
  private static final int AMOUNT = 16;

  private static final Pattern NO_LIST = Pattern.compile("[.\\h]|,0\\d");

  private final Literal literal = new Literal();
  private final SpellingCandidates numbers;
  private final SpellingCandidates times;
  private int wanted = -1;

  /** Of the value last counted. One of the same shape that is no longer tells nothing new. */
  private int shape = -1;

  private int wholeDigits;
  private int seen;
  private @Nullable String withComma;

  ColumnProfile(CsvOptions options) {
    numbers = new SpellingCandidates(options.numbers(), ~TIMES);
    times = new SpellingCandidates(options.times(), TIMES);
  }

  /** The first type that holds a column's values in all files; null if it has no values. */
  static @Nullable DataType typeOf(List<ColumnProfile> files) {
    TypeCandidates times = new TypeCandidates(-1);
    TypeCandidates numbers = new TypeCandidates(-1);
    for (ColumnProfile file : files) {
      if (file.saw(EMPTY_TEXT) && file.saw(BARE_VALUE)) {
        return DataType.VARCHAR;
      }
      times.include(file.times.types());
      numbers.include(file.numbers.types());
    }
    // A date can be a number too, where a format such as %Y%m%d says that it is one.
    DataType type = times.type().equals(DataType.VARCHAR) ? numbers.type() : times.type();
    return files.stream().anyMatch(file -> file.saw(QUOTED_VALUE | BARE_VALUE)) ? type : null;
  }

  /** Whether the column is known to be text, whatever its other values are. */
  boolean isText() {
    return (numbers.kinds() | times.kinds()) == 0;
  }

  /** Where there may be lists, only an amount is proof. */
  boolean hasDecimalComma(boolean lists) {
    return numbers.left().equals(List.of(NumberSpelling.COMMA)) && (!lists || saw(AMOUNT));
  }

  @Override
  void addNull(int row) {}

  @Override
  void add(int row, char[] text, int from, int to, boolean quoted) {
    seen |= from == to ? EMPTY_TEXT : quoted ? QUOTED_VALUE : BARE_VALUE;
    boolean scanned = literal.scan(text, from, to, wanted);
    if (from == to || (scanned && literal.shape() == shape && literal.wholeDigits <= wholeDigits)) {
      return;
    } else if (scanned && numbers.add(literal) && times.add(literal)) {
      shape = literal.mayBeGrouped() ? -1 : literal.shape();
      wholeDigits = literal.wholeDigits;
    } else if (!isText()) {
      addRespelt(new String(text, from, to - from));
    }
    seen |= !scanned ? 0 : literal.fractionDigits > 0 ? AMOUNT : literal.hasWord ? INTEGER : 0;
    wanted = numbers.kinds();
  }

  private void addRespelt(String cell) {
    numbers.add(cell);
    times.add(cell);
    seen |= !saw(AMOUNT) && NO_LIST.matcher(cell).find() ? AMOUNT : 0;
    withComma = withComma == null && cell.contains(",") ? cell : withComma;
  }

  void include(ColumnProfile other) {
    numbers.include(other.numbers);
    times.include(other.times);
    seen |= other.seen;
    withComma = withComma == null ? other.withComma : withComma;
  }

  /** Where values are in quotes too, {@code ""} is a missing value; elsewhere it is text. */
  ColumnReading reading(
      DataType type, boolean inferred, boolean sampled, @Nullable RangefoldException ambiguity) {
    SpellingCandidates candidates =
        type.kind().isDated() || type.kind() == TypeKind.TIME ? times : numbers;
    return new ColumnReading(
        type, inferred, sampled, !inferred || !saw(BARE_VALUE), candidates.left(), ambiguity);
  }

  /**
   * The error to give if the values have two meanings. 1.234 has its usual one, unless the file has
   * decimal commas elsewhere, or has the semicolons that go with those and such as 15 beside it.
   *
   * @param lists whether commas in this column may separate the items of a list
   * @param commas whether some column of the file may have decimal commas
   */
  @Nullable RangefoldException ambiguity(
      String column, TypeKind kind, boolean lists, boolean commas, boolean semicolons) {
    String value = kind.isDated() ? times.disputed() : numbers.disputed();
    String marks = "decimal_separator = '.' or decimal_separator = ','";
    String problem;
    if (kind.isDated() && value != null) {
      problem =
          "the day or the month may come first. Give dateformat = '%d/%m/%Y' or dateformat = '%m/%d/%Y'";
    } else if (kind.isNumber()
        && lists
        && withComma != null
        && !saw(AMOUNT)
        && !(commas && hasDecimalComma(false))) {
      value = withComma;
      problem = "it may be a list. Declare the column VARCHAR in types, or give " + marks;
    } else if (kind.isNumber()
        && value != null
        && (value.contains(",") || commas || (semicolons && saw(INTEGER)))) {
      problem = "its mark may group thousands or be the decimal separator. Give " + marks;
    } else {
      return null;
    }
    return new RangefoldException(
        kind.isDated() ? ErrorCode.INVALID_DATETIME : ErrorCode.INVALID_CAST,
        "'%s' in column \"%s\" is ambiguous: %s".formatted(value, column, problem));
  }

  private boolean saw(int any) {
    return (seen & any) != 0;
  }
}
