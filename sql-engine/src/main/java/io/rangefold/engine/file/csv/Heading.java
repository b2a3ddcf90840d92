package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tells how many rows at the top of a table are names and not data. Where taking a row either way
 * could be wrong, it is an error that names the option to give.
 *
 * @param top the place of the table's first row
 */
record Heading(Head head, int top) {
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
  private static final Pattern FOUR_DIGITS = Pattern.compile("\\d{4}");
  private static final Pattern BRACKETED = Pattern.compile("\\(.+\\)|\\[.+]");

  /** A number within so much of a year above it may well be another year. */
  private static final int NEAR_YEARS = 100;

  /** The place of the header's last row, or -1. The target is that of COPY, if COPY reads. */
  int lastRow(@Nullable List<Field> target) {
    Optional<Integer> given = head.options().headerRows();
    boolean present =
        head.options().syntax().header().orElseGet(() -> given.isPresent() || hasHeader(target));
    if (!present) {
      return -1;
    } else if (given.isEmpty()) {
      refuseUnits(head.next(top), target);
    }
    int last = top;
    for (int i = 1; i < given.orElse(1) && head.next(last) < head.rows().size(); i++) {
      last = head.next(last);
    }
    return last;
  }

  /** Whether the only values in the first row are two or more years, one after another. */
  boolean namesSuccessiveYears() {
    return Math.abs(yearStep(head.rows().get(top).cells().stream().filter(head::isValue).toList()))
        == 1;
  }

  /** A delimiter at the end of each line makes no column. */
  List<String> names() {
    List<String> names = head.rows().get(top).cells();
    int width = names.size();
    while (width > 1 && isEmptyColumn(width - 1)) {
      width--;
    }
    return names.subList(0, width);
  }

  private boolean isEmptyColumn(int column) {
    return head.rows().stream().skip(top).allMatch(row -> row.cell(column).isEmpty());
  }

  /**
   * Text above numbers or dates is a header, and numbers above numbers are not, unless they name
   * periods. Where all is text, there is a header, unless COPY expects other names.
   */
  private boolean hasHeader(@Nullable List<Field> target) {
    HeadRow first = head.rows().get(top);
    List<Integer> valued = new ArrayList<>();
    boolean valueAboveValues = false;
    int namesMatched = 0;
    for (int column = 0; column < first.width(); column++) {
      String cell = first.cell(column);
      Field field = target != null && column < target.size() ? target.get(column) : null;
      namesMatched += field != null && field.name().equalsIgnoreCase(cell) ? 1 : 0;
      if (!head.isValue(cell)) {
        if (!head.isNull(cell) && !isText(target, column) && head.holdsValues(top, column)) {
          return true;
        }
      } else {
        valued.add(column);
        valueAboveValues =
            valueAboveValues || head.below(top).isEmpty() || head.holdsValues(top, column);
      }
    }
    boolean named = target == null ? !valueAboveValues : 2 * namesMatched > target.size();
    return named || (valueAboveValues && !head.below(top).isEmpty() && namesPeriods(valued));
  }

  /** Whether the first row's cells in some columns are dates above numbers, or a run of years. */
  private boolean namesPeriods(List<Integer> columns) {
    List<String> cells = columns.stream().map(head.rows().get(top)::cell).toList();
    List<String> below =
        columns.stream().flatMap(column -> head.cellsBelow(top, column).stream()).toList();
    if (!cells.stream().allMatch(YEAR.asMatchPredicate())) {
      return cells.stream().allMatch(this::isTime) && below.stream().noneMatch(this::isTime);
    }
    int step = yearStep(cells);
    long near = below.stream().filter(cell -> isNear(cell, Integer.parseInt(cells.get(0)))).count();
    if (step == 0 ? near > 0 : near == below.size()) {
      return false;
    } else if (Math.abs(step) == 1 && 4 * near <= below.size()) {
      return true;
    }
    throw InputFile.damaged(
        ("its first row is ambiguous: '%s' may be a value, or a year that names its column. Give"
                + " header = true or header = false")
            .formatted(cells.get(0)));
  }

  /** The even step between two or more years, or else 0. */
  private static int yearStep(List<String> cells) {
    if (cells.size() < 2 || !cells.stream().allMatch(YEAR.asMatchPredicate())) {
      return 0;
    }
    int[] years = cells.stream().mapToInt(Integer::parseInt).toArray();
    int step = years[1] - years[0];
    return IntStream.range(1, years.length).allMatch(i -> years[i] - years[i - 1] == step)
        ? step
        : 0;
  }

  private boolean isTime(String cell) {
    return ColumnProfile.isTime(cell, head.options());
  }

  private static boolean isNear(String cell, int year) {
    return FOUR_DIGITS.matcher(cell).matches()
        && Math.abs(Integer.parseInt(cell) - year) <= NEAR_YEARS;
  }

  /**
   * A row of units has text above several numbers or dates, and nothing of note in the other
   * columns.
   */
  private void refuseUnits(int index, @Nullable List<Field> target) {
    if (head.below(index).size() < 2 || head.options().allVarchar()) {
      return;
    }
    HeadRow row = head.rows().get(index);
    String unit = null;
    for (int column = 0; column < row.width(); column++) {
      String cell = row.cell(column);
      boolean bracketed = BRACKETED.matcher(cell).matches();
      if (head.isNull(cell)) {
        continue;
      }
      if (head.isValue(cell)) {
        return;
      } else if ((bracketed || row.width() > 1)
          && !isText(target, column)
          && head.holdsValues(index, column)) {
        unit = unit == null ? cell : unit;
      } else if (!bracketed && !cell.equals("-")) {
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

  private static boolean isText(@Nullable List<Field> target, int column) {
    return target != null
        && column < target.size()
        && target.get(column).type().layout() == Layout.BYTES;
  }
}
