package io.rangefold.engine.file.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.LittleEndian;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** A file's footer: its top-level fields and its row groups. */
record ParquetFile(InputFile file, List<ParquetField> fields, List<RowGroup> rowGroups) {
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
    SchemaTree schema = new SchemaTree(footer);
    footer.getRow_groups().forEach(group -> check(group, schema.columns()));
    return new ParquetFile(file, schema.fields(), footer.getRow_groups());
  }

  /** This file with each of its leaves' columns replaced. */
  ParquetFile withColumns(UnaryOperator<ParquetColumn> change) {
    return new ParquetFile(
        file, fields.stream().map(field -> field.withColumns(change)).toList(), rowGroups);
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

  private static void check(RowGroup group, List<ParquetColumn> columns) {
    InputFile.checkSize("a row group", group.getNum_rows(), Integer.MAX_VALUE);
    for (ParquetColumn column : columns) {
      ColumnMetaData chunk = column.chunkIn(group);
      boolean counted =
          column.maxRepetition() > 0
              ? chunk.getNum_values() >= group.getNum_rows()
              : chunk.getNum_values() == group.getNum_rows();
      if (column.meaning() != null && (!counted || chunk.getType() != column.physical())) {
        throw InputFile.damaged(
            "its footer contradicts itself about column \"" + column.name() + "\"");
      }
    }
  }
}
