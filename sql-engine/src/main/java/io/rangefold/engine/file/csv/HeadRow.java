package io.rangefold.engine.file.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.rangefold.engine.file.format.ColumnNames;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One of a file's first records, or its last, from which its layout is told.
 *
 * @param cells without the spaces around them
 * @param spaced whether a space follows each delimiter that comes before an unquoted value
 */
record HeadRow(List<String> cells, boolean spaced) {
  private static final int MAX_ROWS = 200;
  private static final Pattern TOTALS =
      Pattern.compile("(grand )?totals?:?|sum:?|summe:?|gesamt:?", Pattern.CASE_INSENSITIVE);

  /** The first records of a piece, up to any that is malformed. Reading will report that one. */
  static List<HeadRow> of(Piece piece) {
    List<HeadRow> rows = new ArrayList<>();
    Collector collector = new Collector();
    Iterator<Boolean> records = piece.split(collector);
    try {
      while (rows.size() < MAX_ROWS && records.hasNext()) {
        rows.add(new HeadRow(List.copyOf(collector.cells), collector.spaced));
        records.next();
      }
      return rows;
    } catch (CsvParseException e) {
      return rows;
    }
  }

  int width() {
    return cells.size();
  }

  /** How many cells are not empty. */
  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  boolean isBlank() {
    return filled() == 0;
  }

  /** Whether it has a word such as Total, and otherwise only numbers or nothing. */
  boolean isTotals(CsvOptions options) {
    return width() > 1
        && cells.stream().anyMatch(TOTALS.asMatchPredicate())
        && cells.stream()
                .filter(cell -> !cell.isEmpty() && !ColumnProfile.isValue(cell, options))
                .count()
            == 1;
  }

  /** The cell, which is empty if the row is too short to have it. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  private static final class Collector extends FieldHandler {
    private final List<String> cells = new ArrayList<>();
    private boolean spaced;

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      if (fields++ == 0) {
        cells.clear();
        spaced = true;
      } else if (!quoted && length > 0) {
        spaced &= buffer[offset] == ' ';
      }
      // One too many is kept, so that the limit is noticed.
      if (cells.size() <= ColumnNames.MAX_COLUMNS) {
        cells.add(new String(buffer, offset, length).strip());
      }
    }
  }
}
