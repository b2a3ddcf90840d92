package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.ColumnNames;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Layout;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a file's delimiter, title and header from its first records, split by one delimiter. */
final class Sniffer {
  private static final int MAX_TITLE_ROWS = 50;

  private final CsvOptions options;
  private final Predicate<String> isValue;
  private final char delimiter;
  private final List<HeadRow> rows;

  /** The header, or the first row where there is none. */
  private final int top;

  private Sniffer(Query query, InputFile file, CsvOptions options, char delimiter)
      throws IOException {
    this.options = options;
    this.isValue = cell -> ColumnProfile.isValue(cell, options);
    this.delimiter = delimiter;
    try (Pieces pieces = new Pieces(query, file, options, delimiter)) {
      Piece head = pieces.head();
      rows = head == null ? List.of() : HeadRow.of(head);
    }
    top = findTop();
  }

  /**
   * Chooses the delimiter that splits the most rows alike. If none splits the header, there is one
   * column.
   *
   * @param target the columns that COPY is to fill, if it is COPY that reads
   */
  static FileLayout layoutOf(
      Query query, InputFile file, CsvOptions options, @Nullable List<Field> target)
      throws IOException {
    if (options.syntax().delimiter().isPresent()) {
      return new Sniffer(query, file, options, options.syntax().delimiter().get())
          .layout(file, target);
    }
    Sniffer best = new Sniffer(query, file, options, CsvSyntax.NO_DELIMITER);
    for (char delimiter : CsvSyntax.USUAL_DELIMITERS.toCharArray()) {
      Sniffer other = new Sniffer(query, file, options, delimiter);
      best = other.score() > best.score() ? other : best;
    }
    return best.layout(file, target);
  }

  /** A delimiter at which the first record is not even well formed is the worst. */
  private int score() {
    if (top == rows.size()) {
      return rows.isEmpty() ? -1 : 0;
    }
    int width = rows.get(top).width();
    return width < 2
        ? 0
        : (int) rows.stream().skip(top).filter(row -> row.width() == width).count();
  }

  /** Passes over rows that are much emptier than the table's, if a header follows them. */
  private int findTop() {
    List<HeadRow> filled = below(-1);
    if (filled.isEmpty() || options.syntax().header().equals(Optional.of(false))) {
      return firstRow(row -> row.width() > 1 || !row.isBlank());
    }
    int first = firstRow(row -> !row.isBlank());
    int width = usualWidth(filled);
    if (width == 1) {
      return options.skip().isEmpty() && isTitleOfOneColumn(first) ? first + 2 : first;
    }
    int cells =
        filled.stream()
            .filter(row -> row.width() == width)
            .mapToInt(HeadRow::filled)
            .max()
            .orElse(0);
    int full =
        firstRow(
            row ->
                row.width() == width
                    ? 2 * row.filled() > cells || !row.cell(width - 1).isEmpty()
                    : row.filled() >= cells);
    boolean titled =
        options.skip().isEmpty()
            && full > first
            && full < Math.min(rows.size(), MAX_TITLE_ROWS)
            && endsTitle(full, cells);
    return titled ? full : first;
  }

  /** A single column shows a title only by text, a blank row, a name, and then no more text. */
  private boolean isTitleOfOneColumn(int index) {
    return holdsValues(index + 2, 0)
        && rows.get(index + 1).isBlank()
        && Stream.of(index, index + 2)
            .map(rows::get)
            .noneMatch(row -> row.isBlank() || isValue.test(row.cell(0)));
  }

  private boolean endsTitle(int index, int cells) {
    HeadRow header = rows.get(index);
    if (header.cells().stream().anyMatch(isValue)) {
      return rows.get(index - 1).isBlank()
          && rows.stream()
              .limit(index)
              .allMatch(row -> row.filled() <= 1 && !isValue.test(row.cell(0)));
    }
    // "Smith, John" under "name" is a value with a comma in it, and no header under a title.
    return rows.get(index - 1).isBlank()
        || IntStream.range(0, header.width()).anyMatch(column -> holdsValues(index, column))
        || (rows.stream().limit(index).allMatch(row -> 2 * row.filled() <= cells)
            && !(cells == 2 && header.spaced()));
  }

  /** The number of fields that accounts for most of them. */
  private static int usualWidth(List<HeadRow> rows) {
    Map<Integer, Integer> fields =
        rows.stream()
            .collect(Collectors.groupingBy(HeadRow::width, Collectors.summingInt(HeadRow::width)));
    return Collections.max(fields.keySet(), Comparator.comparing(fields::get));
  }

  private FileLayout layout(InputFile file, @Nullable List<Field> target) {
    boolean empty = top == rows.size();
    boolean header = !empty && options.syntax().header().orElseGet(() -> hasHeader(target));
    List<String> names;
    if (target != null) {
      names = target.stream().map(Field::name).toList();
    } else if (header) {
      names = headerNames();
    } else {
      names = Collections.nCopies(empty ? 1 : rows.get(top).width(), "");
    }
    boolean spaced =
        !empty && rows.get(top).filled() > 1 && below(top - 1).stream().allMatch(HeadRow::spaced);
    // Without a header, a blank first row of a single column is a NULL like any other.
    int leading = header ? top + 1 : names.size() == 1 ? 0 : top;
    return new FileLayout(file, delimiter, spaced, leading, new ColumnNames(names));
  }

  /**
   * Text above numbers or dates is a header, and numbers above numbers are not. Where all is text,
   * there is a header, unless COPY expects other names.
   */
  private boolean hasHeader(@Nullable List<Field> target) {
    HeadRow first = rows.get(top);
    boolean valueAboveValues = false;
    int namesMatched = 0;
    for (int column = 0; column < first.width(); column++) {
      String cell = first.cell(column);
      Field field = target != null && column < target.size() ? target.get(column) : null;
      namesMatched += field != null && field.name().equalsIgnoreCase(cell) ? 1 : 0;
      if (isValue.test(cell)) {
        valueAboveValues |= below(top).isEmpty() || holdsValues(top, column);
      } else if (!isNull(cell)
          && holdsValues(top, column)
          && (field == null || field.type().layout() != Layout.BYTES)) {
        return true;
      }
    }
    return target == null ? !valueAboveValues : 2 * namesMatched > target.size();
  }

  /** A delimiter at the end of each line makes no column. */
  private List<String> headerNames() {
    List<String> names = rows.get(top).cells();
    List<HeadRow> table = below(top - 1);
    int width = names.size();
    while (width > 1 && isEmptyColumn(table, width - 1)) {
      width--;
    }
    return names.subList(0, width);
  }

  private static boolean isEmptyColumn(List<HeadRow> table, int column) {
    return table.stream().allMatch(row -> row.cell(column).isEmpty());
  }

  /** Whether the cells below a row are all numbers, dates and the like, and there are some. */
  private boolean holdsValues(int index, int column) {
    List<String> cells =
        rows.stream()
            .skip(index + 1L)
            .map(row -> row.cell(column))
            .filter(cell -> !isNull(cell))
            .toList();
    return !cells.isEmpty() && cells.stream().allMatch(isValue);
  }

  private boolean isNull(String cell) {
    return cell.isEmpty() || cell.equals(options.syntax().nullText());
  }

  private List<HeadRow> below(int index) {
    return rows.stream().skip(index + 1L).filter(row -> !row.isBlank()).toList();
  }

  private int firstRow(Predicate<HeadRow> test) {
    return (int) rows.stream().takeWhile(test.negate()).count();
  }
}
