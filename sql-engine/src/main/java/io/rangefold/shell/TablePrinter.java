package io.rangefold.shell;

import io.rangefold.engine.client.RowCursor;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints aligned columns and the number of rows. */
final class TablePrinter {
  /** Rows are aligned so many at a time. A later block may widen a column. */
  private static final int BLOCK_ROWS = 10_000;

  /** A screen shows so many rows from either end of a long result. */
  private static final int END_ROWS = 20;

  private static final int SCREEN_CELL_WIDTH = 200;

  private final RowCursor rows;
  private final Writer out;
  private final String[] header;
  private final int[] widths;

  TablePrinter(RowCursor rows, Writer out) {
    this.rows = rows;
    this.out = out;
    header =
        rows.fields().stream().map(field -> CellText.visible(field.name())).toArray(String[]::new);
    widths = Arrays.stream(header).mapToInt(CellText::width).toArray();
  }

  void print(BooleanSupplier onScreen) throws IOException {
    List<String[]> block = new ArrayList<>();
    fill(block, 2 * END_ROWS + 1);
    boolean shortened = isLong(block) && onScreen.getAsBoolean();
    if (shortened) {
      shorten(block);
    } else {
      fill(block, BLOCK_ROWS);
    }
    widen(block);
    printLine(header);
    out.write(
        Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
    while (!block.isEmpty()) {
      for (String[] line : block) {
        printLine(line);
      }
      block.clear();
      fill(block, BLOCK_ROWS);
      widen(block);
    }
    long count = rows.rowsRead();
    String shown = shortened && count > 2 * END_ROWS ? ", " + 2 * END_ROWS + " shown" : "";
    out.write("(" + count + (count == 1 ? " row" : " rows") + shown + ")\n");
  }

  private void fill(List<String[]> block, int size) {
    while (block.size() < size && rows.next()) {
      block.add(currentLine());
    }
  }

  private String[] currentLine() {
    @Nullable String[] texts = rows.texts();
    String[] line = new String[texts.length];
    Arrays.setAll(line, i -> CellText.visible(Objects.requireNonNullElse(texts[i], "NULL")));
    return line;
  }

  private static boolean isLong(List<String[]> block) {
    return block.size() > 2 * END_ROWS
        || block.stream()
            .flatMap(Arrays::stream)
            .anyMatch(cell -> CellText.width(cell) > SCREEN_CELL_WIDTH);
  }

  /** Reads to the end, and leaves in the block the rows at both ends, with long values cut. */
  private void shorten(List<String[]> block) {
    if (block.size() > 2 * END_ROWS) {
      while (rows.next()) {
        if (rows.restOfBatch() < END_ROWS) {
          block.remove(END_ROWS + 1);
          block.add(currentLine());
        }
      }
      Arrays.fill(block.get(END_ROWS), "…");
    }
    for (String[] line : block) {
      Arrays.setAll(line, i -> CellText.shorten(line[i], SCREEN_CELL_WIDTH));
    }
  }

  private void widen(List<String[]> block) {
    for (String[] line : block) {
      Arrays.setAll(widths, i -> Math.max(widths[i], CellText.width(line[i])));
    }
  }

  private void printLine(String[] cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.length; i++) {
      String padding = " ".repeat(widths[i] - CellText.width(cells[i]));
      boolean right = rows.fields().get(i).type().kind().isNumber();
      line.append(i == 0 ? "" : " | ")
          .append(right ? padding : cells[i])
          .append(right ? cells[i] : padding);
    }
    out.write(line.toString().stripTrailing());
    out.write('\n');
  }
}
