package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's splitter of blocks into batches of cells. */
final class Records extends FieldHandler {
  private static final char[] NO_TEXT = {};

  private final CsvOptions options;
  private final char[][] nullTexts;
  private final int batchRows;
  private final List<Integer> columns;
  private final long[] lines = new long[Batch.MAX_ROWS];

  private Iterator<Boolean> records = Collections.emptyIterator();
  private @Nullable CellSink[] sinks = {};
  private List<Integer> places = List.of();
  private boolean spaced;
  private long linesAbove;
  private int rows;
  private boolean blank;
  private boolean overfull;

  /** The columns are those of the table that are read. */
  Records(Query query, CsvOptions options, List<Integer> columns) {
    this.options = options;
    this.batchRows = query.batchRows();
    this.columns = columns;
    this.nullTexts =
        options.syntax().nullTexts().stream().map(String::toCharArray).toArray(char[][]::new);
  }

  /** Starts a block, with a sink for each column that is read. */
  void start(BlockQueue.Claim claim, List<? extends CellSink> cells) {
    RecordBlock block = claim.block();
    sinks = new CellSink[claim.layout().width()];
    places = claim.places();
    for (int i = 0; i < columns.size(); i++) {
      setSink(i, cells.get(i));
    }
    spaced = claim.layout().spaced();
    linesAbove = block.linesAbove();
    records = claim.layout().dialect().split(block.text(), block.padded(), this);
  }

  /** Splits the block's next batch, and returns its number of rows: 0 at the end. */
  int next() {
    rows = 0;
    try {
      while (rows < batchRows && records.hasNext()) {
        records.next();
        endRecord();
      }
    } catch (CsvParseException e) {
      throw e.getCause() instanceof RangefoldException cause
          ? cause
          : InputFile.damaged(
              ("line %d has text after a closing quote. Inside quotes a quote is doubled; if"
                      + " quotes are plain text in this file, give quote = ''")
                  .formatted(linesAbove + line));
    }
    return rows;
  }

  /** Passes over one of the columns that are read, for the rest of the block. */
  void ignore(int index) {
    setSink(index, null);
  }

  private void setSink(int index, @Nullable CellSink sink) {
    int field = places.get(columns.get(index));
    if (field >= 0) {
      sinks[field] = sink;
    }
  }

  long lineOf(int row) {
    return lines[row];
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    int field = fields++;
    int from = offset;
    int to = offset + length;
    if (field == 0) {
      blank = !quoted && skipSpaces(buffer, from, to) == to;
      overfull = false;
    }
    if (field >= sinks.length) {
      overfull |= skipSpaces(buffer, from, to) < to;
      return;
    }
    CellSink sink = sinks[field];
    if (sink == null) {
      return;
    } else if (from < to && (isSpace(buffer[from]) || isSpace(buffer[to - 1]))) {
      if (options.trim() || !sink.keepsSpaces()) {
        from = skipSpaces(buffer, from, to);
        while (to > from && isSpace(buffer[to - 1])) {
          to--;
        }
      } else if (spaced && field > 0 && !quoted && buffer[from] == ' ') {
        from++;
      }
    }
    if (!quoted && (from == to || isNullText(buffer, from, to))) {
      sink.addNull(rows);
    } else {
      sink.add(rows, buffer, from, to, quoted);
    }
  }

  private boolean isNullText(char[] buffer, int from, int to) {
    for (char[] text : nullTexts) {
      if (text.length == to - from && Arrays.equals(buffer, from, to, text, 0, text.length)) {
        return true;
      }
    }
    return false;
  }

  private void endRecord() {
    int width = sinks.length;
    if (fields > 1 || !blank || width == 1) {
      if (overfull || (fields < width && !options.nullPadding())) {
        throw wrongWidth(width);
      }
      while (fields < width) {
        addField(NO_TEXT, 0, 0, false);
      }
      lines[rows++] = linesAbove + line;
    }
  }

  private RangefoldException wrongWidth(int width) {
    String fix =
        overfull
            ? "A value that holds the delimiter needs quotes; delim names the delimiter, and skip or"
                + " comment the lines that are no part of the table"
            : "If the file is not cut short, null_padding = true fills such rows with NULLs,"
                + " and comment or skip_footer passes over notes";
    return InputFile.damaged(
        "line %d has %d field%s, and the table has %d column%s. %s"
            .formatted(
                linesAbove + line,
                fields,
                fields == 1 ? "" : "s",
                width,
                width == 1 ? "" : "s",
                fix));
  }

  private static int skipSpaces(char[] buffer, int from, int to) {
    int at = from;
    while (at < to && isSpace(buffer[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(char character) {
    return (character <= ' ' || character > '~') && Character.isWhitespace(character);
  }
}
