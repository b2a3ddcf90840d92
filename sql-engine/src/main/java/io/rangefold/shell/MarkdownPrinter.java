package io.rangefold.shell;

import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Prints a GitHub-flavoured table, in which no value is taken for markup. */
final class MarkdownPrinter {
  /** An underscore inside a word is not markup. */
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\|*`<>\\[\\]&~$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})");

  private static final Pattern LINE_BREAK = Pattern.compile("\\R");

  private MarkdownPrinter() {}

  static void print(RowCursor rows, Writer out) throws IOException {
    out.write(line(rows.fields().stream().map(Field::name).toArray(String[]::new)));
    out.write(
        line(
            rows.fields().stream()
                .map(field -> field.type().kind().isNumber() ? "--:" : "---")
                .toArray(String[]::new)));
    while (rows.next()) {
      out.write(line(rows.texts()));
    }
    // Without a blank line, the next result would continue this table.
    out.write('\n');
  }

  private static String line(@Nullable String[] cells) {
    StringBuilder line = new StringBuilder("|");
    for (String cell : cells) {
      line.append(' ').append(escape(cell)).append(" |");
    }
    return line.append('\n').toString();
  }

  private static String escape(@Nullable String text) {
    if (text == null) {
      return "NULL";
    } else if (isPlain(text)) {
      return text;
    }
    String plain = MARKUP.matcher(text).replaceAll("\\\\$0");
    return CellText.visible(LINE_BREAK.matcher(plain).replaceAll("<br>"));
  }

  /** Spares most values the patterns. */
  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && " -.:,".indexOf(c) < 0) {
        return false;
      }
    }
    return true;
  }
}
