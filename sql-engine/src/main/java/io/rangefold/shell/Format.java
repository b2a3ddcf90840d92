package io.rangefold.shell;

import io.rangefold.engine.client.RowCursor;
import java.io.IOException;
import java.io.Writer;
import java.util.function.BooleanSupplier;

/** How results are printed. Each format streams, so a result may be larger than memory. */
enum Format {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  /** Prints the remaining rows. Only a table asks whether the output is a screen. */
  void print(RowCursor rows, Writer out, BooleanSupplier onScreen) throws IOException {
    switch (this) {
      case TABLE -> new TablePrinter(rows, out).print(onScreen);
      case CSV -> CsvPrinter.print(rows, out);
      case JSON -> JsonPrinter.print(rows, out);
      case MARKDOWN -> MarkdownPrinter.print(rows, out);
    }
  }
}
