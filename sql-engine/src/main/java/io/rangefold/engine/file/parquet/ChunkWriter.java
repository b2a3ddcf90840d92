package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes one column of one row group in memory, with a dictionary where its values repeat. */
final class ChunkWriter {
  private static final int PAGE_ROWS = 20 * Batch.MAX_ROWS;

  /** A dictionary pays if each of its values occurs so often. */
  private static final int MIN_REPEATS = 5;

  private final ParquetColumn column;
  private final CompressionCodec codec;
  private final Column values;
  private final int rows;
  private final Reservation memory;
  private final PlainEncoder plain;
  private final Text page;
  private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();

  private Statistics statistics = new Statistics();
  private int dictionaryBytes;
  private long expandedBytes;

  /** The distinct values, and each row's place among them. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
  private record Codes(Column dictionary, int size, int[] ofRows) {
    int width() {
      return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, size - 1));
    }
  }

  ChunkWriter(
      ParquetColumn column, CompressionCodec codec, Column values, int rows, Reservation memory) {
    this.column = column;
    this.codec = codec;
    this.values = values;
    this.rows = rows;
    this.memory = memory;
    this.plain = new PlainEncoder(column);
    this.page = new Text(memory);
  }

  void encode(Query query) throws IOException {
    int[] defined = new int[rows];
    Arrays.setAll(defined, row -> values.isNull(row) ? 0 : 1);
    int present = Arrays.stream(defined).sum();
    Codes codes = present == 0 ? null : findCodes();
    if (codes == null) {
      statistics = new StatisticsWriter(column, values).bounds(rows);
    } else {
      statistics = new StatisticsWriter(column, codes.dictionary).bounds(codes.size);
      statistics.setDistinct_count(codes.size);
      writeDictionary(codes);
    }
    statistics.setNull_count((long) rows - present);
    for (int from = 0; from < rows; from += PAGE_ROWS) {
      query.checkCancelled();
      writeData(from, Math.min(rows, from + PAGE_ROWS), defined, codes);
    }
  }

  /** Writes the chunk at a place in the file, and returns its entry for the footer. */
  ColumnChunk writeTo(OutputStream out, long position) throws IOException {
    chunk.writeTo(out);
    List<Encoding> encodings =
        dictionaryBytes == 0
            ? List.of(Encoding.PLAIN, Encoding.RLE)
            : List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY);
    ColumnMetaData metadata =
        new ColumnMetaData(
            column.physical(),
            encodings,
            List.of(column.name()),
            codec,
            rows,
            expandedBytes,
            chunk.size(),
            position + dictionaryBytes);
    if (dictionaryBytes > 0) {
      metadata.setDictionary_page_offset(position);
    }
    return new ColumnChunk(0).setMeta_data(metadata.setStatistics(statistics));
  }

  /**
   * Words are told apart as integers, so that -0.0 stays apart from 0.0. Null if too many differ.
   */
  private @Nullable Codes findCodes() {
    if (values.layout() == Layout.WIDE || column.physical() == Type.BOOLEAN) {
      return null;
    }
    DataType keyType = values.layout() == Layout.BYTES ? DataType.VARBINARY : DataType.BIGINT;
    KeyTable table = new KeyTable(List.of(keyType), Batch.MAX_ROWS, memory);
    ColumnBuffer buffer = new ColumnBuffer();
    int[] ofRows = memory.ints(rows);
    int[] present = new int[Batch.MAX_ROWS];
    int[] ids = new int[Batch.MAX_ROWS];
    for (int row = 0; row < rows; ) {
      int count = 0;
      for (; row < rows && count < present.length; row++) {
        present[count] = row;
        count += values.isNull(row) ? 0 : 1;
      }
      table.insert(new Column[] {buffer.gather(values, present, count)}, count, ids);
      if (table.size() > rows / MIN_REPEATS) {
        return null;
      }
      for (int i = 0; i < count; i++) {
        ofRows[present[i]] = ids[i];
      }
    }
    return new Codes(table.keys()[0], table.size(), ofRows);
  }

  private void writeDictionary(Codes codes) throws IOException {
    plain.append(codes.dictionary, 0, codes.size, page.clear());
    writePage(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(codes.size, Encoding.PLAIN)));
    dictionaryBytes = chunk.size();
  }

  private void writeData(int from, int to, int[] defined, @Nullable Codes codes)
      throws IOException {
    Text levels = appendRun(defined, from, to, 1, new Text());
    PlainEncoder.appendInt(levels.length(), page.clear());
    page.append(levels);
    if (codes == null) {
      plain.append(values, from, to, page);
    } else {
      int end = from;
      for (int row = from; row < to; row++) {
        codes.ofRows[end] = codes.ofRows[row];
        end += defined[row];
      }
      appendRun(codes.ofRows, from, end, codes.width(), page.appendByte(codes.width()));
    }
    Encoding encoding = codes == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    writePage(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(to - from, encoding, Encoding.RLE, Encoding.RLE)));
  }

  private void writePage(PageHeader header) throws IOException {
    byte[] body = Pages.compressionOf(codec).compress(page.bytes(), page.length());
    memory.grow(2L * body.length);
    int start = chunk.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(page.length())
            .setCompressed_page_size(body.length)
            .setCrc(Pages.checksum(body, body.length)),
        chunk);
    expandedBytes += (long) chunk.size() - start + page.length();
    chunk.write(body);
  }

  /** Appends one run of the hybrid encoding: a repeated value, or else all of them packed. */
  private static Text appendRun(int[] numbers, int from, int to, int width, Text out) {
    if (from == to) {
      return out;
    } else if (Arrays.equals(numbers, from, to - 1, numbers, from + 1, to)) {
      appendVarint((to - from) << 1, out);
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        out.appendByte(numbers[from] >>> shift);
      }
    } else {
      int groups = (to - from + BitPacking.GROUP - 1) / BitPacking.GROUP;
      appendVarint(groups << 1 | 1, out);
      BitPacking.pack(numbers, from, to, width, out);
    }
    return out;
  }

  private static void appendVarint(int value, Text out) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.appendByte(rest | 0x80);
    }
    out.appendByte(rest);
  }
}
