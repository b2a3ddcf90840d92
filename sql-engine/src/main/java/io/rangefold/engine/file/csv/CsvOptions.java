package io.rangefold.engine.file.csv;

import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.Optional;

/**
 * The options for reading.
 *
 * @param skip the lines above the table; if absent, notes and a title are recognised
 * @param comment what begins a line that is no row; if absent, only notes at the top are known
 * @param headerRows the rows of the header, of which the first has the names
 * @param skipFooter the lines below the table, blank ones aside
 * @param types those of some columns, by name
 * @param names those of the first columns, in place of the header's
 * @param columns the names and types of all columns, in their order
 * @param wholeFile whether types are inferred from all rows, however many there are
 */
public record CsvOptions(
    CsvSyntax syntax,
    Optional<Integer> skip,
    Optional<Character> comment,
    Optional<Integer> headerRows,
    Optional<Integer> skipFooter,
    boolean trim,
    boolean nullPadding,
    boolean allVarchar,
    List<Field> types,
    List<String> names,
    List<Field> columns,
    List<Spelling> numbers,
    List<Spelling> times,
    boolean wholeFile) {

  public static CsvOptions of(FileOptions options) {
    CsvSyntax syntax = CsvSyntax.of(options);
    Optional<Character> comment =
        options
            .text("comment")
            .map(text -> text.isEmpty() ? Dialect.NO_COMMENT : CsvSyntax.one("comment", text));
    if (comment
        .filter(mark -> mark == syntax.quote() || comment.equals(syntax.delimiter()))
        .isPresent()) {
      throw FileOptions.invalid("comment", "different from the delimiter and the quote");
    }
    List<String> names = options.texts("names", "column_names");
    List<Field> columns = options.columns("columns");
    if (!names.isEmpty() && !columns.isEmpty()) {
      throw FileOptions.invalid("names", "left out where columns is given");
    }
    return new CsvOptions(
        syntax,
        options.integer("skip", 0),
        comment,
        options.integer("header_rows", 1),
        options.integer("skip_footer", 0),
        options.flag("trim").orElse(false),
        options.flag("null_padding").orElse(false),
        options.flag("all_varchar").orElse(false),
        options.columns("types", "dtypes", "column_types"),
        names,
        columns,
        NumberSpelling.candidates(options.choice("decimal_separator", ".", ",")),
        TimeSpelling.candidates(options.text("dateformat"), options.text("timestampformat")),
        options.choice("sample_size", "-1").isPresent());
  }

  Optional<Boolean> header() {
    return syntax.header().or(() -> headerRows.map(rows -> true));
  }

  boolean namesColumns() {
    return !names.isEmpty() || !columns.isEmpty();
  }

  Dialect dialect(char delimiter) {
    return new Dialect(delimiter, syntax.quote(), comment.orElse(Dialect.NO_COMMENT));
  }

  boolean isComment(String line) {
    return comment.filter(mark -> line.indexOf(mark) == 0).isPresent();
  }

  /** Whether 12,105 may be a list: it is usual as a number only between commas or semicolons. */
  boolean allowsLists(char delimiter) {
    return numbers.size() > 1 && (",;" + Dialect.NO_DELIMITER).indexOf(delimiter) < 0;
  }
}
