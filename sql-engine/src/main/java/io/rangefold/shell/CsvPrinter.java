package io.rangefold.shell;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.rangefold.engine.client.RowCursor;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;

/** Prints a header and records. NULL is an empty field, and empty text is quoted. */
final class CsvPrinter {
  private CsvPrinter() {}

  static void print(RowCursor rows, Writer out) throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(QuoteStrategies.EMPTY)
            .build(out);
    try {
      csv.writeRecord(rows.fields().stream().map(Field::name).toList());
      while (rows.next()) {
        csv.writeRecord(rows.texts());
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      csv.flush();
    }
  }
}
