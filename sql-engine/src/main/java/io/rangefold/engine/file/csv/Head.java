package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table's first rows, blank ones aside, which tell whether the first is a header. Where it could
 * be data as well, that is an error which names the option to give.
 *
 * @param linesAbove the lines of the file that are no part of the table
 * @param target the columns that COPY is to fill or that the options name, if any
 */
record Head(
    Dialect dialect, long linesAbove, List<HeadRow> rows, CsvOptions options, List<Field> target) {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  /** A number within so much of a year above it may well be another year. */
  private static final int NEAR_YEARS = 100;

  /** What a cell of the first row suggests, beside the cells below it. */
  private enum Sign {
    NOTHING,
    /** Text above values, or a date or a run of years above other numbers. */
    NAME,
    /** A missing value, or a missing name. */
    GAP,
    /** A value above text, or a year above other numbers. */
    ODD_VALUE,
    /** A year above years, which does not outweigh an odd value beside it. */
    YEAR,
    VALUE
  }

  HeadRow first() {
    return rows.get(0);
  }

  int width() {
    return rows.isEmpty() ? 1 : first().width();
  }

  /** The table that starts so many rows further down. */
  Head from(int index) {
    long above = index == 0 ? linesAbove : rows.get(index - 1).lastLine();
    return new Head(dialect, above, rows.subList(index, rows.size()), options, target);
  }

  /** The same table, less any blank rows at its top. */
  Head stripped() {
    return new Head(dialect, first().line() - 1, rows, options, target);
  }

  /** Whether a blank line stands above the first row. */
  boolean isSetOff() {
    return !rows.isEmpty() && first().line() > linesAbove + 1;
  }

  /** Whether a space follows each delimiter. */
  boolean isSpaced() {
    return width() > 1 && first().filled() > 1 && rows.stream().allMatch(HeadRow::spaced);
  }

  /** Whether each row may as well be one field with commas, as "Smith, Jo" and "1,5" may. */
  boolean mayBeUnsplit() {
    return dialect.delimiter() == ','
        && rows.stream()
            .allMatch(row -> row.spaced() || kind(String.join(",", row.cells())).isValue());
  }

  /** A delimiter at the end of each line makes no column. */
  List<String> names() {
    int width = width();
    while (width > 1 && first().cell(width - 1).isEmpty() && below(width - 1).count() == 0) {
      width--;
    }
    return first().cells().subList(0, width);
  }

  /** Whether the first row has COPY's names, or has a name above values and no sign of data. */
  boolean provesHeader() {
    return !rows.isEmpty() && (hasTargetNames() || signs().keySet().equals(Set.of(Sign.NAME)));
  }

  /** Whether the first row has text above values, which no row of data has. */
  boolean hasName() {
    return signs().containsKey(Sign.NAME);
  }

  /** Whether the last of the rows has a value. */
  boolean hasValue() {
    return rows.get(rows.size() - 1).cells().stream().map(this::kind).anyMatch(CellKind::isValue);
  }

  /** Whether the first row is full, and has only text. */
  boolean startsWithWords() {
    return names().stream().map(this::kind).allMatch(CellKind.WORD::equals);
  }

  /**
   * Where all is text there is a header, unless COPY expects other names. Other names in the
   * options leave it open, since they may replace a header or make up for the lack of one.
   */
  boolean hasHeader() {
    Map<Sign, String> signs = signs();
    boolean named = signs.containsKey(Sign.NAME);
    boolean odd = signs.containsKey(Sign.ODD_VALUE) && !signs.containsKey(Sign.VALUE);
    String value = signs.getOrDefault(odd ? Sign.ODD_VALUE : Sign.VALUE, signs.get(Sign.YEAR));
    if (hasTargetNames() || (named && value == null)) {
      return true;
    } else if (signs.isEmpty() && first().filled() > 0 && options.namesColumns()) {
      throw ambiguousHeader("only text");
    } else if (value == null ? !target.isEmpty() || first().filled() == 0 : !named && !odd) {
      return false;
    } else if (signs.isEmpty()) {
      return true;
    }
    String cell = value == null ? signs.get(Sign.GAP) : value;
    throw ambiguousHeader("".equals(cell) ? "an empty field" : "'" + cell + "'");
  }

  private RangefoldException ambiguousHeader(String sign) {
    return InputFile.damaged(
        ("line %d is ambiguous: it may be a header, but has %s as a row of data would. Give header ="
                + " true or header = false, and skip to pass over any lines above the table")
            .formatted(first().line(), sign));
  }

  /** Refuses a first row of units: text above values, and nothing of note in the other columns. */
  void refuseUnits() {
    String unit = null;
    for (int column = 0; rows.size() > 2 && column < width(); column++) {
      String cell = first().cell(column);
      boolean marked =
          cell.matches("-|\\(\\D.*\\)|\\[.+]") && !options.syntax().nullTexts().contains(cell);
      if ((marked || (kind(cell) == CellKind.WORD && width() > 1)) && holdsValues(column)) {
        unit = unit == null ? cell : unit;
      } else if (!marked && !cell.isEmpty()) {
        return;
      }
    }
    if (unit != null) {
      throw InputFile.damaged(
          ("the row under its header is ambiguous: '%s' may be a unit, or a value. Give"
                  + " header_rows = 2 to pass over the row, or header_rows = 1 to read it; nullstr"
                  + " names text that means NULL")
              .formatted(unit));
    }
  }

  CellKind kind(String cell) {
    return CellKind.of(cell, options);
  }

  boolean hasTargetNames() {
    IntStream columns = IntStream.range(0, target.size());
    long same = columns.filter(i -> target.get(i).name().equalsIgnoreCase(first().cell(i))).count();
    return 2 * same > target.size();
  }

  /** The first cell that gives each sign. */
  private Map<Sign, String> signs() {
    Map<Sign, String> signs = new EnumMap<>(Sign.class);
    for (int column = 0; column < width(); column++) {
      String cell = first().cell(column);
      if (!signs.containsKey(Sign.NAME) || kind(cell) != CellKind.WORD) {
        signs.putIfAbsent(sign(column, cell), cell);
      }
    }
    signs.remove(Sign.NOTHING);
    return signs;
  }

  private Sign sign(int column, String cell) {
    CellKind kind = kind(cell);
    if (kind == CellKind.WORD) {
      return holdsValues(column) ? Sign.NAME : Sign.NOTHING;
    } else if (kind == CellKind.NEUTRAL) {
      // The column of row numbers has no name: pandas counts from 0, and R from 1 under "".
      List<String> start = first().startsQuoted() ? List.of("1", "2") : List.of("0", "1");
      boolean index = column == 0 && below(0).limit(2).toList().equals(start);
      return cell.isEmpty() && (index || below(column).count() == 0) ? Sign.NOTHING : Sign.GAP;
    } else if (isText(column) || kindsBelow(column).findAny().isEmpty()) {
      return Sign.VALUE;
    } else if (kind == CellKind.TIME && kindsBelow(column).allMatch(CellKind.NUMBER::equals)) {
      return Sign.NAME;
    } else if (YEAR.matcher(cell).matches()) {
      long near = below(column).filter(other -> isNear(other, Integer.parseInt(cell))).count();
      Sign odd = hasRunOfYears() ? Sign.NAME : Sign.ODD_VALUE;
      return 2 * near >= kindsBelow(column).count() ? Sign.YEAR : odd;
    }
    return kindsBelow(column).anyMatch(CellKind::isValue) ? Sign.VALUE : Sign.ODD_VALUE;
  }

  /** Two years in a row may be the ends of an interval, so a run has three. */
  private boolean hasRunOfYears() {
    List<String> cells = first().cells();
    return cells.stream()
        .filter(YEAR.asMatchPredicate())
        .map(Integer::parseInt)
        .anyMatch(year -> cells.containsAll(List.of("" + (year + 1), "" + (year + 2))));
  }

  private static boolean isNear(String cell, int year) {
    return cell.matches("\\d{4}") && Math.abs(Integer.parseInt(cell) - year) <= NEAR_YEARS;
  }

  private boolean holdsValues(int column) {
    return !isText(column)
        && kindsBelow(column).findAny().isPresent()
        && kindsBelow(column).allMatch(CellKind::isValue);
  }

  private Stream<CellKind> kindsBelow(int column) {
    return below(column).map(this::kind).filter(kind -> kind != CellKind.NEUTRAL);
  }

  private Stream<String> below(int column) {
    return rows.stream().skip(1).map(row -> row.cell(column)).filter(cell -> !cell.isEmpty());
  }

  private boolean isText(int column) {
    return column < target.size() && target.get(column).type().hasDictionary();
  }
}
