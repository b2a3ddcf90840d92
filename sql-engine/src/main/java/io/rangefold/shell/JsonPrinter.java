package io.rangefold.shell;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.rangefold.engine.client.ResultColumn;
import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.type.TypeKind;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** Prints an array of objects, one to a line. */
final class JsonPrinter {
  private JsonPrinter() {}

  static void print(RowCursor rows, Writer out) throws IOException {
    List<String> keys = rows.fields().stream().map(field -> quote(field.name()) + ":").toList();
    out.write('[');
    while (rows.next()) {
      StringBuilder line = new StringBuilder(rows.rowsRead() == 1 ? "{" : ",\n{");
      for (int i = 0; i < keys.size(); i++) {
        line.append(i == 0 ? "" : ",")
            .append(keys.get(i))
            .append(value(rows.columns()[i], rows.row()));
      }
      out.append(line.append('}'));
    }
    out.write("]\n");
  }

  private static String value(ResultColumn column, int row) {
    String text = column.asString(row);
    if (text == null) {
      return "null";
    }
    TypeKind kind = column.type().kind();
    // JSON has no number for NaN or an infinity.
    boolean bare =
        kind.isFloating()
            ? Double.isFinite(column.asDouble(row))
            : kind.isNumber() || kind == TypeKind.BOOLEAN;
    return bare ? text : quote(text);
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"').toString();
  }
}
