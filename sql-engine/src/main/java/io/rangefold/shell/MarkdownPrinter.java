package io.rangefold.shell;

import static java.util.stream.Collectors.joining;

import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a GitHub-flavoured table, in which no value is taken for markup. */
final class MarkdownPrinter {
  /** An underscore inside a word is not markup. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\|*`<>\\[\\]&~$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  private static final Pattern LINE_BREAK = Pattern.compile("\\R");

  private MarkdownPrinter() {}

  static void print(RowCursor rows, Writer out) throws IOException {
    out.write(line(rows.fields().stream().map(Field::name).map(MarkdownPrinter::escape)));
    out.write(
        line(rows.fields().stream().map(field -> field.type().kind().isNumber() ? "--:" : "---")));
    while (rows.next()) {
      out.write(line(Arrays.stream(rows.texts()).map(MarkdownPrinter::escape)));
    }
    // Without a blank line, the next result would continue this table.
    out.write('\n');
  }

  private static String line(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }

  private static String escape(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    String plain = MARKUP.matcher(text).replaceAll("\\\\$0");
    return CellText.visible(LINE_BREAK.matcher(plain).replaceAll("<br>"));
  }
}
