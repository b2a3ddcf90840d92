package io.rangefold.engine.file.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.Layout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Collects rows into row groups, and encodes the columns of each in parallel. */
public final class ParquetOutput implements BatchWriter {
  private static final int DEFAULT_GROUP_ROWS = 120 * Batch.MAX_ROWS;
  private static final long MAX_GROUP_BYTES = 128 << 20;

  /** A word, a second word or an offset, and a flag, in arrays that double as they grow. */
  private static final int BYTES_PER_CELL = 24;

  private final Query query;
  private final List<ParquetColumn> columns;
  private final CompressionCodec codec;
  private final int groupRows;
  private final long groupBytes;
  private final OutputStream out;
  private final List<RowGroup> groups = new ArrayList<>();
  private final ColumnBuilder[] pending;
  private Reservation memory;
  private long position = ParquetFile.MAGIC.length();

  private ParquetOutput(
      Query query, List<Field> fields, CompressionCodec codec, int groupRows, OutputStream out)
      throws IOException {
    this.query = query;
    this.columns =
        IntStream.range(0, fields.size())
            .mapToObj(i -> ParquetColumn.of(Schemas.elementOf(fields.get(i)), i, true))
            .toList();
    this.codec = codec;
    this.groupRows = groupRows;
    this.groupBytes = Math.min(MAX_GROUP_BYTES, query.memory().pool().limit() / 8);
    this.out = out;
    this.pending = new ColumnBuilder[fields.size()];
    this.memory = startGroup();
    out.write(ParquetFile.MAGIC.getBytes(US_ASCII));
  }

  public static BatchWriter.Factory factory(FileOptions options) {
    String name =
        options
            .choice(
                "compression", "snappy", "zstd", "gzip", "lz4", "lz4_raw", "uncompressed", "none")
            .orElse("snappy");
    CompressionCodec codec =
        switch (name) {
          case "lz4" -> CompressionCodec.LZ4_RAW;
          case "none" -> CompressionCodec.UNCOMPRESSED;
          default -> CompressionCodec.valueOf(name.toUpperCase(Locale.ROOT));
        };
    int groupRows = options.integer("row_group_size", 1).orElse(DEFAULT_GROUP_ROWS);
    return (query, fields, out) -> new ParquetOutput(query, fields, codec, groupRows, out);
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0; from < batch.rows(); ) {
      int to = from + Math.min(batch.rows() - from, groupRows - pending[0].rows());
      for (int i = 0; i < pending.length; i++) {
        Column column = batch.column(i);
        memory.grow((long) BYTES_PER_CELL * (to - from) + 2 * textBytes(column, from, to));
        for (int row = from; row < to; row++) {
          pending[i].add(column, row);
        }
      }
      if (pending[0].rows() == groupRows || memory.bytes() > groupBytes) {
        writeGroup();
      }
      from = to;
    }
  }

  @Override
  public void finish() throws IOException {
    if (pending[0].rows() > 0) {
      writeGroup();
    }
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.add(column.element()));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, groups.stream().mapToLong(RowGroup::getNum_rows).sum(), groups)
            .setCreated_by("Rangefold")
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
        footer);
    byte[] length = new byte[Integer.BYTES];
    LittleEndian.putInt(length, 0, footer.size());
    footer.writeTo(out);
    out.write(length);
    out.write(ParquetFile.MAGIC.getBytes(US_ASCII));
  }

  private Reservation startGroup() {
    Arrays.setAll(
        pending, i -> new ColumnBuilder(columns.get(i).readable().type().layout(), Batch.MAX_ROWS));
    return query.memory().child();
  }

  private void writeGroup() throws IOException {
    int rows = pending[0].rows();
    ChunkWriter[] writers = new ChunkWriter[pending.length];
    query.parallel(writers.length, i -> writers[i] = encode(i, rows));
    List<ColumnChunk> chunks = new ArrayList<>();
    long start = position;
    long expandedBytes = 0;
    for (ChunkWriter writer : writers) {
      ColumnChunk chunk = writer.writeTo(out, position);
      chunks.add(chunk);
      position += chunk.getMeta_data().getTotal_compressed_size();
      expandedBytes += chunk.getMeta_data().getTotal_uncompressed_size();
    }
    groups.add(
        new RowGroup(chunks, expandedBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(position - start));
    memory.close();
    memory = startGroup();
  }

  private ChunkWriter encode(int column, int rows) {
    ChunkWriter writer =
        new ChunkWriter(columns.get(column), codec, pending[column].build(), rows, memory);
    try {
      writer.encode(query);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer;
  }

  private static long textBytes(Column column, int from, int to) {
    if (column.layout() != Layout.BYTES) {
      return 0;
    }
    Dictionary strings = column.dictionary();
    long bytes = 0;
    for (int row = from; row < to; row++) {
      int code = (int) column.words()[row];
      bytes += column.isNull(row) ? 0 : strings.end(code) - strings.start(code);
    }
    return bytes;
  }
}
