package io.rangefold.engine.file.xlsx;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes a workbook of one sheet, of which only a group of rows is in memory at a time. */
public final class XlsxOutput implements BatchWriter {
  private static final int GROUP_CELLS = 1 << 14;

  /** The library's buffers, and the place that it keeps for each row. */
  private static final int WORKBOOK_BYTES = 1 << 20;

  private static final int ROW_BYTES = 6;
  private static final int CELL_BYTES = 64;
  private static final int BYTES_PER_TEXT_BYTE = 3;

  private final Query query;
  private final Reservation memory;
  private final Workbook workbook;
  private final Worksheet sheet;
  private final List<SheetColumn> columns = new ArrayList<>();
  private int rows;

  private XlsxOutput(
      Query query, List<Field> fields, String sheetName, boolean header, OutputStream out) {
    if (fields.size() > Worksheet.MAX_COLS) {
      throw tooMany(Worksheet.MAX_COLS, "columns");
    }
    this.query = query;
    memory = query.memory().child();
    workbook = new Workbook(out, "Rangefold", null);
    sheet = workbook.newWorksheet(sheetName);
    for (Field field : fields) {
      columns.add(new SheetColumn(sheet, columns.size(), field, query.options().timeZone()));
    }
    if (header) {
      columns.forEach(SheetColumn::writeName);
      sheet.freezePane(0, ++rows);
    }
  }

  public static BatchWriter.Factory factory(FileOptions options) {
    boolean header = options.flag("header").orElse(true);
    String sheet = options.text("sheet").orElse("Sheet1");
    if (!sheet.matches("(?!')[^/\\\\?*\\[\\]:\\p{Cntrl}]+(?<!')") || sheet.length() > 31) {
      throw FileOptions.invalid(
          "sheet", "1 to 31 characters, with none of / \\ ? * [ ] : and no ' at either end");
    }
    return (query, fields, out) -> new XlsxOutput(query, fields, sheet, header, out);
  }

  @Override
  public int groupRows() {
    return Math.max(1, GROUP_CELLS / columns.size());
  }

  @Override
  public void write(List<Batch> group) throws IOException {
    long textBytes = group.stream().mapToLong(batch -> batch.textBytes(0, batch.rows())).sum();
    memory.resize(
        WORKBOOK_BYTES
            + (long) ROW_BYTES * rows
            + CELL_BYTES * GROUP_CELLS
            + BYTES_PER_TEXT_BYTE * textBytes);
    for (Batch batch : group) {
      query.checkCancelled();
      if (batch.rows() > Worksheet.MAX_ROWS - rows) {
        throw tooMany(Worksheet.MAX_ROWS, "rows, counting the header");
      }
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).write(batch.column(i), batch.rows(), rows);
      }
      rows += batch.rows();
    }
    sheet.flush();
  }

  @Override
  public void finish() throws IOException {
    workbook.finish();
  }

  private static RangefoldException tooMany(int limit, String what) {
    return new RangefoldException(
        ErrorCode.LIMIT_EXCEEDED,
        "a sheet holds at most %d %s. Write CSV or Parquet instead".formatted(limit, what));
  }
}
