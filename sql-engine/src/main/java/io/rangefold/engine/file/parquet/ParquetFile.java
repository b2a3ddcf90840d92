package io.rangefold.engine.file.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.LittleEndian;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;

/** A file's footer: its top-level columns and its row groups. */
record ParquetFile(InputFile file, List<ParquetColumn> columns, List<RowGroup> rowGroups) {
  static final String MAGIC = "PAR1";

  private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();
  private static final int MAX_FOOTER_BYTES = 256 << 20;

  static ParquetFile read(InputFile file) throws IOException {
    FileMetaData footer = new FileMetaData();
    try (OpenFile open = new OpenFile()) {
      if (Thrift.read(footer, footerBytes(open.use(file))) < 0) {
        throw InputFile.damaged("its footer is damaged");
      }
    }
    ParquetFile result = new ParquetFile(file, columnsOf(footer), footer.getRow_groups());
    result.rowGroups.forEach(result::check);
    return result;
  }

  private static byte[] footerBytes(OpenFile open) throws IOException {
    long size = open.size();
    byte[] tail =
        size < TAIL_BYTES ? new byte[TAIL_BYTES] : open.read(size - TAIL_BYTES, TAIL_BYTES);
    String magic = new String(tail, Integer.BYTES, MAGIC.length(), US_ASCII);
    if (!magic.equals(MAGIC)) {
      throw InputFile.damaged(
          magic.equals("PARE") ? "it is encrypted" : "it is cut short, or is not a Parquet file");
    }
    int length = InputFile.checkSize("its footer", LittleEndian.getInt(tail, 0), MAX_FOOTER_BYTES);
    return open.read(size - TAIL_BYTES - length, length);
  }

  /** The schema is a tree in depth-first order, and each of its leaves has a chunk in a group. */
  private static List<ParquetColumn> columnsOf(FileMetaData footer) {
    Iterator<SchemaElement> elements = footer.getSchema().iterator();
    List<ParquetColumn> columns = new ArrayList<>();
    CreatedBy.Trust trust = CreatedBy.trust(footer.getCreated_by());
    int leaves = 0;
    for (int remaining = elements.next().getNum_children(); remaining > 0; remaining--) {
      SchemaElement top = elements.next();
      boolean ordered =
          leaves < footer.getColumn_ordersSize()
              && footer.getColumn_orders().get(leaves).isSetTYPE_ORDER();
      columns.add(ParquetColumn.of(top, leaves, trust, ordered));
      leaves += top.getNum_children() > 0 ? 0 : 1;
      for (long below = top.getNum_children(); below > 0; below--) {
        int children = Math.max(0, elements.next().getNum_children());
        below += children;
        leaves += children > 0 ? 0 : 1;
      }
    }
    return columns;
  }

  private void check(RowGroup group) {
    InputFile.checkSize("a row group", group.getNum_rows(), Integer.MAX_VALUE);
    for (ParquetColumn column : columns) {
      ColumnMetaData chunk = column.chunkIn(group);
      boolean agrees =
          column.type() == null
              ? chunk.getNum_values() >= group.getNum_rows()
              : chunk.getNum_values() == group.getNum_rows()
                  && chunk.getType() == column.physical();
      if (!agrees) {
        throw InputFile.damaged(
            "its footer contradicts itself about column \"" + column.name() + "\"");
      }
    }
  }
}
