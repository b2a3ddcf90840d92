package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's splitter of pieces into batches of text, column by column. */
final class Records extends FieldHandler {
  private static final char[] EMPTY = {};

  private final CsvOptions options;
  private final int batchRows;
  private final List<Integer> columns;
  private final List<Cells> cells;
  private final long[] lines = new long[Batch.MAX_ROWS];

  private Iterator<Boolean> records = Collections.emptyIterator();
  private @Nullable Cells[] cellsByField = new Cells[0];
  private List<Integer> places = List.of();
  private boolean spaced;
  private long linesAbove;
  private int recordsToSkip;
  private int rows;
  private boolean blank;
  private boolean overfull;

  /** Each of the table's columns that is listed goes to its cells. */
  Records(Query query, CsvOptions options, List<Integer> columns, List<Cells> cells) {
    this.options = options;
    this.batchRows = query.batchRows();
    this.columns = columns;
    this.cells = cells;
  }

  void start(PieceQueue.Claim claim) {
    Piece piece = claim.piece();
    RangefoldException failure = piece.failure();
    if (failure != null) {
      throw claim.layout().file().named(failure);
    }
    cellsByField = new Cells[claim.layout().width()];
    places = claim.places();
    for (int i = 0; i < columns.size(); i++) {
      cellsByField[places.get(columns.get(i))] = cells.get(i);
    }
    spaced = claim.layout().spaced();
    linesAbove = piece.firstLine() - 1;
    recordsToSkip = claim.leadingRecords();
    records = piece.split(this);
  }

  /** Splits the piece's next batch, and returns its number of rows: 0 at the end. */
  int next() {
    rows = 0;
    cells.forEach(Cells::clear);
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

    cells.forEach(Cells::encode);
    return rows;
  }

  /** Leaves the cells of one of the listed columns empty, for the rest of the piece. */
  void ignore(int index) {
    cellsByField[places.get(columns.get(index))] = null;
  }

  long lineOf(int row) {
    return lines[row];
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    int field = fields++;
    int from = offset;
    int to = offset + length;
    if (options.trim()) {
      from = skipSpaces(buffer, from, to);
      while (to > from && Character.isWhitespace(buffer[to - 1])) {
        to--;
      }
    } else if (spaced && field > 0 && !quoted && from < to && buffer[from] == ' ') {
      from++;
    }
    if (field == 0) {
      blank = !quoted && skipSpaces(buffer, from, to) == to;
      overfull = false;
    }
    if (field >= cellsByField.length) {
      overfull |= skipSpaces(buffer, from, to) < to;
      return;
    }
    Cells target = cellsByField[field];
    if (target != null && recordsToSkip == 0) {
      target.add(rows, buffer, from, to, quoted);
    }
  }

  private void endRecord() {
    int width = cellsByField.length;
    if (recordsToSkip > 0) {
      recordsToSkip--;
    } else if (fields > 1 || !blank || width == 1) {
      if (overfull || (fields < width && !options.nullPadding())) {
        throw wrongWidth(width);
      }
      while (fields < width) {
        addField(EMPTY, 0, 0, false);
      }
      lines[rows++] = linesAbove + line;
    } else {
      cells.forEach(column -> column.discard(rows));
    }
  }

  private RangefoldException wrongWidth(int width) {
    String fix =
        overfull
            ? "A value that holds the delimiter needs quotes; delim and skip settle a wrong guess"
                + " at the delimiter or the title"
            : "If the file is not cut short, null_padding = true fills such rows with NULLs,"
                + " and skip_footer passes over notes at the end";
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
    while (at < to && Character.isWhitespace(buffer[at])) {
      at++;
    }
    return at;
  }
}
