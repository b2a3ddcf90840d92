package io.rangefold.engine.file.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rangefold.engine.file.format.BatchWriter;
import io.rangefold.engine.file.format.FileOptions;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes row groups, and encodes the columns of each in parallel. */
public final class ParquetOutput implements BatchWriter {
  private static final int DEFAULT_GROUP_ROWS = 120 * Batch.MAX_ROWS;

  private final Query query;
  private final FileMetaData footer;
  private final SchemaTree schema;
  private final CompressionCodec codec;
  private final int groupRows;

  private final OutputStream out;
  private final List<RowGroup> groups = new ArrayList<>();

  private long position = ParquetFile.MAGIC.length();

  private ParquetOutput(
      Query query, List<Field> fields, CompressionCodec codec, int groupRows, OutputStream out)
      throws IOException {
    this.query = query;
    this.footer =
        new FileMetaData(1, Schemas.of(fields), 0, groups).setCreated_by(CreatedBy.RANGEFOLD);
    this.schema = new SchemaTree(footer);
    this.codec = codec;
    this.groupRows = groupRows;

    this.out = out;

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
  public int groupRows() {
    return groupRows;
  }

  @Override
  public void write(List<Batch> group) throws IOException {
    try (Reservation memory = query.memory().child()) {
      List<List<List<Stripe>>> byBatch =
          new ArrayList<>(Collections.nCopies(group.size(), List.of()));
      query.parallel(group.size(), i -> byBatch.set(i, shred(group.get(i), memory)));
      ColumnChunkWriter[] writers = new ColumnChunkWriter[schema.columns().size()];
      query.parallel(
          writers.length,
          i -> {
            List<Stripe> stripes =
                byBatch.stream().flatMap(leaves -> leaves.get(i).stream()).toList();
            writers[i] = new ColumnChunkWriter(schema.columns().get(i), codec, stripes, memory);
            writers[i].encode(query);
          });
      writeChunks(writers, group.stream().mapToInt(Batch::rows).sum());
    }
  }

  @Override
  public void finish() throws IOException {
    ColumnOrder order = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(
        footer
            .setNum_rows(groups.stream().mapToLong(RowGroup::getNum_rows).sum())
            .setColumn_orders(Collections.nCopies(schema.columns().size(), order)),
        bytes);
    byte[] length = new byte[Integer.BYTES];
    LittleEndian.putInt(length, 0, bytes.size());
    bytes.writeTo(out);
    out.write(length);
    out.write(ParquetFile.MAGIC.getBytes(US_ASCII));
  }

  /** The stripes of each leaf. */
  private List<List<Stripe>> shred(Batch batch, Reservation memory) {
    List<List<Stripe>> leaves = new ArrayList<>();
    for (int i = 0; i < batch.width(); i++) {
      leaves.addAll(Shredder.shred(schema.fields().get(i), batch.column(i), batch.rows(), memory));
    }
    return leaves;
  }

  private void writeChunks(ColumnChunkWriter[] writers, int rows) throws IOException {
    List<ColumnChunk> chunks = new ArrayList<>();
    long start = position;
    long expandedBytes = 0;
    for (ColumnChunkWriter writer : writers) {
      ColumnChunk chunk = writer.writeTo(out, position);
      chunks.add(chunk);
      position += chunk.getMeta_data().getTotal_compressed_size();
      expandedBytes += chunk.getMeta_data().getTotal_uncompressed_size();
    }
    groups.add(
        new RowGroup(chunks, expandedBytes, rows)
            .setFile_offset(start)
            .setTotal_compressed_size(position - start));
  }
}
