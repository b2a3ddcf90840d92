package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.UniqueColumnNames;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Finds a file's delimiter, and where its rows start. Above them may stand notes, which are known
 * by how they begin, a title, and a header.
 *
 * @param target the columns that COPY is to fill or that the options name, if any
 */
record Sniffer(Query query, InputFile file, CsvOptions options, List<Field> target) {
  /** Excel's hint at the delimiter, and the settings of genome browsers. */
  private static final Pattern DIRECTIVE =
      Pattern.compile("sep=\\W|track\\h\\w+=.*|browser \\w+ .*");

  /** These may begin a row or a header, as #ff0000 and #id do. */
  private static final Pattern TAG = Pattern.compile("#[^ !#].*|##+[^ #\\w].*");

  private static final int MAX_NOTES = 1 << 18;
  private static final int MAX_TITLE_LINES = 3;

  /** Columns that have only names stand in as numbers, so that the rows decide about a header. */
  static Sniffer of(Query query, InputFile file, CsvOptions options, List<Field> typed) {
    List<Field> named =
        options.names().stream().map(name -> new Field(name, DataType.DOUBLE, true)).toList();
    return new Sniffer(query, file, options, typed.isEmpty() ? named : typed);
  }

  FileLayout layout() throws IOException {
    int skip = options.skip().orElse(0);
    List<String> notes = new ArrayList<>();
    List<Head> heads =
        heads(skip, line -> notes.size() < MAX_NOTES && isNote(line) && notes.add(line));
    Head below = best(heads);
    boolean headed = !notes.isEmpty() && below.provesHeader();
    int passed = 0;
    for (int i = 0; i < notes.size() && !mayBeRow(notes.get(i), below, headed); i++) {
      passed = notes.get(i).isBlank() ? passed : i + 1;
    }
    heads = passed < notes.size() ? heads(skip + passed, line -> false) : heads;
    Head table = best(heads);
    if (table.width() == 1 && options.syntax().delimiter().isEmpty()) {
      heads.forEach(this::refuseLinesAboveTable);
    }
    return layout(table);
  }

  private boolean isNote(String line) {
    boolean usual =
        line.startsWith("#") ? options.comment().isEmpty() : DIRECTIVE.matcher(line).matches();
    return line.isBlank() || options.isComment(line) || (usual && options.skip().isEmpty());
  }

  /** A note that splits as a row does is a row, unless it is a remark above a header. */
  private boolean mayBeRow(String note, Head below, boolean headed) {
    if (note.isBlank() || options.isComment(note) || note.startsWith("sep=")) {
      return false;
    }
    List<HeadRow> split = HeadRow.of(new RecordBlock(note, 0, false), below.dialect());
    if (TAG.matcher(note).matches()) {
      int width = split.isEmpty() ? below.width() : split.get(0).width();
      boolean fits = below.width() == 1 || width == below.width() || options.nullPadding();
      return fits || (width > 1 && !headed);
    }
    Predicate<HeadRow> alike = row -> row.width() == below.width() && row.filled() > 1;
    return !headed && (below.width() == 1 || split.stream().anyMatch(alike));
  }

  /** The table as each possible delimiter splits it. The first is that given, or else none. */
  private List<Head> heads(long skip, Predicate<String> alsoSkipped) throws IOException {
    try (BlockCutter blocks = new BlockCutter(query, file, options)) {
      blocks.start(skip, alsoSkipped);
      char given = options.syntax().delimiter().orElse(Dialect.NO_DELIMITER);
      RecordBlock first = blocks.head(options.dialect(given));
      List<Head> heads = new ArrayList<>(List.of(head(first, given)));
      for (char other : Dialect.USUAL_DELIMITERS.toCharArray()) {
        if (given == Dialect.NO_DELIMITER
            && first.text().indexOf(other) >= 0
            && !options.isComment("" + other)) {
          heads.add(head(blocks.head(options.dialect(other)), other));
        }
      }
      return heads;
    }
  }

  private Head head(RecordBlock block, char delimiter) {
    Dialect dialect = options.dialect(delimiter);
    List<HeadRow> all = HeadRow.of(block, dialect);
    List<HeadRow> filled = all.stream().filter(row -> row.filled() > 0).toList();
    Head head =
        withoutTitle(
            new Head(
                dialect, block.linesAbove(), filled.isEmpty() ? all : filled, options, target));
    // A header of several rows may have a blank one.
    List<HeadRow> rows = all.stream().filter(row -> row.line() >= head.first().line()).toList();
    return options.headerRows().isEmpty()
        ? head
        : new Head(dialect, head.linesAbove(), rows, options, target);
  }

  /**
   * The delimiter that splits the most rows as it splits the first, if any does split that. Of
   * equals, a bar or a semicolon that sets no value apart is likely to be part of a text.
   */
  private static Head best(List<Head> heads) {
    return Collections.max(
        heads,
        Comparator.comparingLong(Sniffer::score)
            .thenComparing(
                head ->
                    head.width() > 1 && (head.dialect().delimiter() == '\t' || head.hasValue())));
  }

  private static long score(Head head) {
    long alike = head.rows().stream().filter(row -> row.width() == head.width()).count();
    return head.width() > 1 ? alike : Math.min(alike - 1, 0);
  }

  /** The table below its title, if it has one and the options leave that open. */
  private Head withoutTitle(Head head) {
    int width = head.rows().stream().mapToInt(HeadRow::filled).max().orElse(0);
    long sparse = head.rows().stream().takeWhile(row -> mayBeTitle(row, width, head)).count();
    int count = width == 1 ? 1 : (int) sparse;
    boolean open = options.skip().isEmpty() && options.header().orElse(true);
    if (!open || count == 0 || count > Math.min(MAX_TITLE_LINES, head.rows().size() - 1)) {
      return head;
    }
    Head below = head.from(count);
    // A name that comes again was the header of a narrower table.
    boolean names = head.hasTargetNames() || below.first().cells().contains(head.first().cell(0));
    return !names && isTitle(head, count, width) ? below.stripped() : head;
  }

  /**
   * The first lines may be names or data, so the weaker the header below, the more they must show.
   */
  private boolean isTitle(Head head, int lines, int width) {
    Head below = head.from(lines);
    boolean guessed = options.header().isEmpty();
    boolean phrase = head.rows().stream().limit(lines).anyMatch(HeadRow::isPhrase);
    if (!below.isSetOff()) {
      return guessed && lines == 1 && width > 1 && below.provesHeader();
    } else if (lines > 1 || width == 1) {
      return guessed && phrase && below.provesHeader();
    } else if (below.provesHeader()) {
      return true;
    }
    boolean noRow = head.width() < width ? !below.mayBeUnsplit() : head.hasName();
    return below.startsWithWords()
        ? noRow || (phrase && target.isEmpty() && !below.mayBeUnsplit())
        : noRow && guessed;
  }

  /** Whether a row is a sentence with commas, or has only text and leaves most columns empty. */
  private static boolean mayBeTitle(HeadRow row, int width, Head head) {
    boolean sentence = row.width() < width && row.spaced() && !head.isSpaced();
    boolean sparse = 2 * row.filled() <= width && row.cell(width - 1).isEmpty();
    return (sentence
            || (sparse && row.cells().stream().map(head::kind).noneMatch(CellKind::isValue)))
        && head.kind(row.cell(0)) == CellKind.WORD;
  }

  /** Refuses to take a file for one column if it may be a table under lines of text. */
  private void refuseLinesAboveTable(Head head) {
    int unsplit = (int) head.rows().stream().takeWhile(row -> row.width() == 1).count();
    Head below = head.from(unsplit == head.rows().size() ? Math.min(unsplit, 1) : unsplit);
    boolean table =
        below.width() == 1
            ? options.header().isEmpty() && below.isSetOff() && below.provesHeader()
            : target.size() != 1
                && 2 * score(below) > Math.max(2, below.rows().size())
                && !below.mayBeUnsplit();
    if (table && !head.hasTargetNames()) {
      throw InputFile.damaged(
          ("line %d is ambiguous: it may stand above the table, or begin a table of one column. Give"
                  + " skip = %d to pass over it, or a delim that the file lacks to read one column")
              .formatted(head.first().line(), below.first().line() - 1));
    }
  }

  private FileLayout layout(Head table) {
    boolean header = !table.rows().isEmpty() && options.header().orElseGet(table::hasHeader);
    int headerRows = Math.min(options.headerRows().orElse(1), table.rows().size());
    Head body = table.from(header ? headerRows : 0);
    if (header && options.headerRows().isEmpty() && !options.allVarchar()) {
      body.refuseUnits();
    }
    List<String> own = header ? table.names() : Collections.nCopies(table.width(), "");
    List<String> names = new ArrayList<>(target.stream().map(Field::name).toList());
    if (target.isEmpty() || !options.names().isEmpty()) {
      own.stream().skip(names.size()).forEach(names::add);
    }
    return new FileLayout(
        file, table.dialect(), table.isSpaced(), body.linesAbove(), new UniqueColumnNames(names));
  }
}
