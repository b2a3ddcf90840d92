package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.Compression;
import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;

/** Reads the pages of one column chunk after another, and holds one page at a time. */
final class Pages {
  static final int MAX_PAGE_BYTES = 1 << 30;

  private static final int USUAL_HEADER_BYTES = 256;
  private static final int MAX_HEADER_BYTES = 16 << 20;

  private final OpenFile file;
  private final Scratch stored;
  private final Scratch expanded;
  private Compression compression = Compression.NONE;
  private long position;

  /** A page's header, and the place of its body in the file. */
  record Page(PageHeader header, long bodyStart) {
    int entries() {
      int claimed =
          switch (header.getType()) {
            case DATA_PAGE -> header.getData_page_header().getNum_values();
            case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
            case DICTIONARY_PAGE, INDEX_PAGE -> 0;
          };
      return InputFile.checkSize("a page", claimed, Integer.MAX_VALUE);
    }
  }

  Pages(OpenFile file, Reservation memory) {
    this.file = file;
    this.stored = new Scratch(memory);
    this.expanded = new Scratch(memory);
  }

  static Compression compressionOf(CompressionCodec codec) {
    return switch (codec) {
      case UNCOMPRESSED -> Compression.NONE;
      case SNAPPY -> Compression.SNAPPY;
      case GZIP -> Compression.GZIP;
      case ZSTD -> Compression.ZSTD;
      case LZ4 -> Compression.LZ4_HADOOP;
      case LZ4_RAW -> Compression.LZ4_RAW;
      case BROTLI, LZO ->
          throw new RangefoldException(
              ErrorCode.BAD_FILE,
              "it is compressed with "
                  + codec
                  + ", and only Snappy, Zstandard, gzip and LZ4 are read");
    };
  }

  void start(ColumnMetaData chunk) {
    // Writers put 0 for an offset that they do not have.
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    position = dictionary > 0 && (dictionary < data || data <= 0) ? dictionary : data;
    compression = compressionOf(chunk.getCodec());
  }

  /**
   * Reads the next header, whose length is known only once it has been read, and passes its body.
   */
  Page next() throws IOException {
    long available = Math.min(MAX_HEADER_BYTES, file.size() - position);
    for (int length = USUAL_HEADER_BYTES; ; length *= 16) {
      PageHeader header = new PageHeader();
      int used = Thrift.read(header, file.read(position, (int) Math.min(length, available)));
      if (used >= 0) {
        Page page = new Page(header, position + used);
        position =
            page.bodyStart
                + InputFile.checkSize("a page", header.getCompressed_page_size(), MAX_PAGE_BYTES);
        return page;
      } else if (length >= available) {
        throw InputFile.damaged("the page header at byte " + position + " is damaged");
      }
    }
  }

  /** A page's bytes as they are stored. */
  Bytes body(Page page) throws IOException {
    int length = page.header.getCompressed_page_size();
    byte[] bytes = file.read(page.bodyStart, length, stored);
    if (page.header.isSetCrc() && page.header.getCrc() != checksum(bytes, length)) {
      throw InputFile.damaged(
          "the page at byte " + page.bodyStart + " does not match its checksum");
    }
    return new Bytes(bytes, 0, length);
  }

  /** Decompresses the rest of a body. */
  Bytes expand(Bytes body, long claimedSize) {
    if (compression == Compression.NONE) {
      return body;
    }
    int size = InputFile.checkSize("a page", claimedSize, MAX_PAGE_BYTES);
    int from = body.position();
    return new Bytes(
        compression.expand(body.array(), from, from + body.remaining(), size, expanded), 0, size);
  }

  /**
   * Decompresses at least the first so many sections of a body, each of which begins with its
   * length. Only Snappy can stop early.
   */
  Bytes expandSections(Bytes body, long claimedSize, int sections) {
    if (compression != Compression.SNAPPY) {
      return expand(body, claimedSize);
    }
    int size = InputFile.checkSize("a page", claimedSize, MAX_PAGE_BYTES);
    int end = 0;
    for (int i = 0; i < sections; i++) {
      Bytes page = new Bytes(expandStart(body, size, end + Integer.BYTES), end, size);
      page.skip(page.nextInt());
      end = page.position();
    }
    return new Bytes(expandStart(body, size, end), 0, end);
  }

  private byte[] expandStart(Bytes body, int size, int wanted) {
    int from = body.position();
    return Compression.expandSnappyStart(
        body.array(), from, from + body.remaining(), size, wanted, expanded);
  }

  static int checksum(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
