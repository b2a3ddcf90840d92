package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.ColumnNames;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a file's delimiter and title from its first records, split by one delimiter. */
final class Sniffer {
  private static final int MAX_TITLE_ROWS = 50;

  private final CsvOptions options;
  private final char delimiter;
  private final String text;
  private final List<HeadRow> rows;
  private final Head head;

  /** The header, or the first row where there is none. */
  private final int top;

  private Sniffer(Query query, InputFile file, CsvOptions options, char delimiter)
      throws IOException {
    this.options = options;
    this.delimiter = delimiter;
    try (Pieces pieces = new Pieces(query, file, options, delimiter)) {
      Piece first = pieces.head();
      text = first == null ? "" : first.text();
      rows = first == null ? List.of() : HeadRow.of(first);
    }
    head = new Head(rows, options);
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
    Optional<Character> given = options.syntax().delimiter();
    Sniffer best = new Sniffer(query, file, options, given.orElse(CsvSyntax.NO_DELIMITER));
    String text = best.text;
    for (char delimiter : CsvSyntax.USUAL_DELIMITERS.toCharArray()) {
      if (given.isEmpty() && text.indexOf(delimiter) >= 0) {
        Sniffer other = new Sniffer(query, file, options, delimiter);
        best = other.score() > best.score() ? other : best;
      }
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
    List<HeadRow> filled = head.below(-1);
    if (filled.isEmpty() || options.syntax().header().equals(Optional.of(false))) {
      return head.firstRow(row -> row.width() > 1 || !row.isBlank());
    }
    int first = head.next(-1);
    int width = usualWidth(filled);
    if (options.skip().isPresent()) {
      return first;
    } else if (width == 1) {
      return isTitleOfOneColumn(first) ? first + 2 : first;
    }
    int cells =
        filled.stream()
            .filter(row -> row.width() == width)
            .mapToInt(HeadRow::filled)
            .max()
            .orElse(0);
    int full =
        head.firstRow(
            row ->
                row.width() == width
                    ? 2 * row.filled() > cells || !row.cell(width - 1).isEmpty()
                    : row.filled() >= cells);
    boolean titled =
        full > first && full < Math.min(rows.size(), MAX_TITLE_ROWS) && endsTitle(full, cells);
    return titled ? full : first;
  }

  /** A single column shows a title only by text, a blank row, a name, and then no more text. */
  private boolean isTitleOfOneColumn(int index) {
    return index + 2 < rows.size()
        && rows.get(index + 1).isBlank()
        && head.holdsValues(index + 2, 0)
        && Stream.of(index, index + 2)
            .map(rows::get)
            .noneMatch(row -> row.isBlank() || head.isValue(row.cell(0)));
  }

  private boolean endsTitle(int index, int cells) {
    HeadRow header = rows.get(index);
    if (new Heading(head, index).namesSuccessiveYears()) {
      return rows.stream()
          .limit(index)
          .flatMap(row -> row.cells().stream())
          .noneMatch(head::isValue);
    } else if (header.cells().stream().anyMatch(head::isValue)) {
      return rows.get(index - 1).isBlank()
          && rows.stream()
              .limit(index)
              .allMatch(row -> row.filled() <= 1 && !head.isValue(row.cell(0)));
    }
    // "Smith, John" under "name" is a value with a comma in it, and no header under a title.
    return rows.get(index - 1).isBlank()
        || IntStream.range(0, header.width()).anyMatch(column -> head.holdsValues(index, column))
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
    Heading heading = new Heading(head, top);
    int headerEnd = empty ? -1 : heading.lastRow(target);
    List<String> names;
    if (target != null) {
      names = target.stream().map(Field::name).toList();
    } else if (headerEnd >= 0) {
      names = heading.names();
    } else {
      names = Collections.nCopies(empty ? 1 : rows.get(top).width(), "");
    }
    boolean spaced =
        !empty
            && rows.get(top).filled() > 1
            && head.below(top - 1).stream().allMatch(HeadRow::spaced);
    // Without a header, a blank first row of a single column is a NULL like any other.
    int leading = headerEnd >= 0 ? headerEnd + 1 : names.size() == 1 ? 0 : top;
    return new FileLayout(file, delimiter, spaced, leading, new ColumnNames(names));
  }
}
