package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import io.rangefold.runtime.value.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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

/** Encodes one leaf of one row group in memory, with a dictionary where its values repeat. */
final class ColumnChunkWriter {
  private static final int PAGE_ENTRIES = 20 * Batch.MAX_ROWS;

  /** A dictionary pays if each of its values occurs so often. */
  private static final int MIN_REPEATS = 5;

  private final ParquetColumn column;
  private final CompressionCodec codec;
  private final List<Stripe> stripes;
  private final int entries;
  private final Reservation memory;

  private final StatisticsWriter bounds;
  private final Text page;
  private final List<byte[]> chunk = new ArrayList<>();
  private long storedBytes;
  private long dictionaryBytes;
  private long expandedBytes;
  private @Nullable Codes codes;

  /** The distinct values, and the place among them of each value that is not NULL. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared or printed.
  private record Codes(Column dictionary, int size, int[] ofValues) {
    int width() {
      return BitPacking.widthOf(Math.max(1, size - 1));
    }
  }

  ColumnChunkWriter(
      ParquetColumn column, CompressionCodec codec, List<Stripe> stripes, Reservation memory) {
    this.column = column;
    this.codec = codec;
    this.stripes = stripes;
    this.entries = entries(stripes);
    this.memory = memory;

    this.bounds = new StatisticsWriter(column);
    this.page = new Text(memory);
  }

  void encode(Query query) {
    try (Reservation scratch = memory.child()) {
      codes = findCodes(scratch);
      if (codes == null) {
        stripes.forEach(stripe -> bounds.add(stripe.values(), stripe.count()));
      } else {
        bounds.add(codes.dictionary, codes.size);
        writeDictionary(codes);
      }
      int valuesWritten = 0;
      for (int from = 0, to; from < stripes.size(); from = to) {
        query.checkCancelled();
        to = pageEnd(from);
        valuesWritten += writeData(stripes.subList(from, to), valuesWritten);
      }
    }
  }

  /** Writes the chunk at a place in the file, and returns its entry for the footer. */
  ColumnChunk writeTo(OutputStream out, long position) throws IOException {
    for (byte[] bytes : chunk) {
      out.write(bytes);
    }
    Statistics statistics = bounds.finish().setNull_count((long) entries - count(stripes));
    ColumnMetaData metadata =
        new ColumnMetaData(
            column.physical(),
            new ArrayList<>(List.of(Encoding.PLAIN, Encoding.RLE)),
            column.path(),
            codec,
            entries,
            expandedBytes,
            storedBytes,
            position + dictionaryBytes);
    if (codes != null) {
      statistics.setDistinct_count(codes.size);
      metadata.setDictionary_page_offset(position).addToEncodings(Encoding.RLE_DICTIONARY);
    }
    return new ColumnChunk(0).setMeta_data(metadata.setStatistics(statistics));
  }

  /**
   * Words are told apart as integers, so that -0.0 stays apart from 0.0. Null if too many differ.
   */
  private @Nullable Codes findCodes(Reservation scratch) {
    Layout layout = column.readable().type().layout();
    if (layout.isWide() || column.physical() == Type.BOOLEAN || count(stripes) == 0) {
      return null;
    }
    DataType keyType = layout.hasDictionary() ? DataType.VARBINARY : DataType.BIGINT;
    KeyTable table = new KeyTable(List.of(keyType), Math.min(entries, Batch.MAX_ROWS), scratch);
    int[] ofValues = scratch.ints(entries);
    int[] ids = new int[Batch.MAX_ROWS];
    int done = 0;
    for (Stripe stripe : stripes) {
      if (stripe.count() > 0) {
        table.insert(new Column[] {stripe.values()}, stripe.count(), ids);
      }
      if (table.size() > entries / MIN_REPEATS) {
        return null;
      }
      System.arraycopy(ids, 0, ofValues, done, stripe.count());
      done += stripe.count();
    }
    return new Codes(table.keys()[0], table.size(), ofValues);
  }

  /** A page ends with a row, as some readers need. */
  private int pageEnd(int from) {
    int to = from;
    int taken = 0;
    while (to < stripes.size() && (taken < PAGE_ENTRIES || !stripes.get(to).beginsRow())) {
      taken += stripes.get(to++).entries();
    }
    return to;
  }

  private void writeDictionary(Codes found) {
    new PlainEncoder(column).append(found.dictionary, found.size, page.clear());
    writePage(
        new PageHeader()
            .setType(PageType.DICTIONARY_PAGE)
            .setDictionary_page_header(new DictionaryPageHeader(found.size, Encoding.PLAIN)));
    dictionaryBytes = storedBytes;
  }

  /** Writes a page that follows so many values, and returns the number of its own. */
  private int writeData(List<Stripe> inPage, int valuesBefore) {
    int count = count(inPage);
    page.clear();
    appendLevels(inPage, Stripe::repetitions, column.maxRepetition(), 0);
    appendLevels(inPage, Stripe::definitions, column.maxDefinition(), column.maxDefinition());
    if (codes == null) {
      PlainEncoder encoder = new PlainEncoder(column);
      inPage.forEach(stripe -> encoder.append(stripe.values(), stripe.count(), page));
    } else {
      page.appendByte(codes.width());
      HybridEncoder.append(codes.ofValues, valuesBefore, valuesBefore + count, codes.width(), page);
    }
    Encoding encoding = codes == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    writePage(
        new PageHeader()
            .setType(PageType.DATA_PAGE)
            .setData_page_header(
                new DataPageHeader(entries(inPage), encoding, Encoding.RLE, Encoding.RLE)));
    return count;
  }

  private void writePage(PageHeader header) {
    try {
      byte[] body = Pages.compressionOf(codec).compress(page.bytes(), page.length());
      memory.grow(body.length);
      ByteArrayOutputStream head = new ByteArrayOutputStream();
      Util.writePageHeader(
          header
              .setUncompressed_page_size(page.length())
              .setCompressed_page_size(body.length)
              .setCrc(Pages.checksum(body, body.length)),
          head);
      chunk.add(head.toByteArray());
      chunk.add(body);
      storedBytes += (long) head.size() + body.length;
      expandedBytes += (long) head.size() + page.length();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Appends levels of one kind. A stripe that lists none has the usual level throughout. */
  private void appendLevels(
      List<Stripe> inPage, Function<Stripe, byte @Nullable []> kind, int greatest, int usual) {
    if (greatest == 0) {
      return;
    }
    int width = BitPacking.widthOf(greatest);
    int count = entries(inPage);
    Text encoded = new Text();
    if (inPage.stream().allMatch(stripe -> kind.apply(stripe) == null)) {
      HybridEncoder.appendRepeated(usual, count, width, encoded);
    } else {
      int[] levels = memory.ints(count);
      int at = 0;
      for (Stripe stripe : inPage) {
        byte[] listed = kind.apply(stripe);
        for (int i = 0; i < stripe.entries(); i++) {
          levels[at++] = listed == null ? usual : Byte.toUnsignedInt(listed[i]);
        }
      }
      HybridEncoder.append(levels, 0, count, width, encoded);
      memory.free(levels);
    }
    PlainEncoder.appendInt(encoded.length(), page);
    page.append(encoded);
  }

  private static int entries(List<Stripe> stripes) {
    return Math.toIntExact(stripes.stream().mapToLong(Stripe::entries).sum());
  }

  private static int count(List<Stripe> stripes) {
    return stripes.stream().mapToInt(Stripe::count).sum();
  }
}
