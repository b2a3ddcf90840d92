package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.arrow.Words;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.io.IOException;
import java.util.function.IntFunction;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/** Decodes one column of one row group. A batch never spans pages, and so has one dictionary. */
final class ChunkReader {
  private final ParquetColumn column;
  private final Buffers buffers;
  private final ColumnFacts facts;
  private final Converter converter;

  private @Nullable PageDictionary dictionary;
  private @Nullable HybridDecoder levels;
  private IntFunction<Column> values = ChunkReader::noValues;
  private boolean knownWithinFacts;
  private int leftInPage;

  /** What one thread keeps for a column from one row group to the next. */
  static final class Buffers {
    final Pages pages;
    private final Query query;
    private final Scratch scratch;
    private final Reservation memory;
    private final ColumnBuffer output = new ColumnBuffer();
    private Reservation dictionaryMemory;

    Buffers(Query query, OpenFile file, Reservation memory) {
      this.query = query;
      this.pages = new Pages(file, memory);
      this.scratch = new Scratch(memory);
      this.memory = memory;
      this.dictionaryMemory = memory.child();
    }

    private Reservation replaceDictionary() {
      dictionaryMemory.close();
      dictionaryMemory = memory.child();
      return dictionaryMemory;
    }
  }

  /** Operators rely on the facts, which come from statistics, so each value is held to them. */
  ChunkReader(ParquetColumn column, Buffers buffers, ColumnFacts facts) {
    this.column = column;
    this.buffers = buffers;
    this.facts = facts;
    this.converter = new Converter(column);
  }

  /** How many rows, at least one, can be read at once. The chunk must have some left. */
  int available() throws IOException {
    while (leftInPage <= 0) {
      buffers.query.checkCancelled();
      PageHeader header = buffers.pages.nextHeader();
      Bytes body = buffers.pages.body(header);
      switch (header.getType()) {
        case DICTIONARY_PAGE -> readDictionary(header, body);
        case DATA_PAGE -> startPage(header, header.getData_page_header(), body);
        case DATA_PAGE_V2 -> startPage(header, header.getData_page_header_v2(), body);
        case INDEX_PAGE -> {}
      }
    }
    return leftInPage;
  }

  Column read(int rows) {
    leftInPage -= rows;
    int present = levels == null || levels.skipOnes(rows) ? rows : readNulls(levels, rows);
    if (present < rows && !facts.nullable()) {
      throw contradiction();
    } else if (present == 0) {
      return Column.ofNulls(column.readable().type().layout(), rows);
    }
    Column dense = values.apply(present);
    if (!knownWithinFacts && !Words.within(dense.words(), present, facts.min(), facts.max())) {
      throw contradiction();
    }
    return present == rows ? dense : spread(dense, present, rows);
  }

  private void readDictionary(PageHeader header, Bytes body) {
    Bytes page = buffers.pages.expand(body, header.getUncompressed_page_size());
    int size = header.getDictionary_page_header().getNum_values();
    dictionary = new PageDictionary(column, page, size, buffers.replaceDictionary());
  }

  private void startPage(PageHeader header, DataPageHeader data, Bytes body) {
    Bytes page = buffers.pages.expand(body, header.getUncompressed_page_size());
    leftInPage = data.getNum_values();
    if (column.isOptional() && leftInPage > 0) {
      levels =
          data.getDefinition_level_encoding() == Encoding.BIT_PACKED
              ? HybridDecoder.ofBits(reverseBits(page.take((leftInPage + 7L) / Byte.SIZE)))
              : new HybridDecoder(page.take(page.nextInt()), 1);
    }
    startValues(data.getEncoding(), page);
  }

  private void startPage(PageHeader header, DataPageHeaderV2 data, Bytes body) {
    leftInPage = data.getNum_values();
    body.skip(data.getRepetition_levels_byte_length());
    Bytes definitions = body.take(data.getDefinition_levels_byte_length());
    levels = column.isOptional() ? new HybridDecoder(definitions, 1) : null;
    long size = (long) header.getUncompressed_page_size() - body.position();
    startValues(
        data.getEncoding(), data.isIs_compressed() ? buffers.pages.expand(body, size) : body);
  }

  private void startValues(Encoding encoding, Bytes page) {
    PageDictionary known = dictionary;
    knownWithinFacts = facts.min() == Long.MIN_VALUE && facts.max() == Long.MAX_VALUE;
    if (page.remaining() == 0) {
      values = ChunkReader::noValues;
    } else if (encoding != Encoding.RLE_DICTIONARY && encoding != Encoding.PLAIN_DICTIONARY) {
      Decoder decoder = Decoder.of(encoding, column, page, buffers.scratch);
      IntFunction<Column> unchecked = count -> converter.read(decoder, count, buffers.output);
      values = factsFitType() ? unchecked : count -> converter.check(unchecked.apply(count), count);
    } else if (known == null) {
      values = ChunkReader::noValues;
    } else {
      int width = page.nextByte();
      HybridDecoder codes = new HybridDecoder(page, width);
      values = count -> known.read(codes, count, buffers.output);
      knownWithinFacts = knownWithinFacts || known.isWithin(facts.min(), facts.max());
    }
  }

  /** Then the check of the facts is a check of the type too. */
  private boolean factsFitType() {
    DataType type = column.readable().type();
    return type.isIntegerWord()
        && Words.fit(type, Column.ofWords(new long[] {facts.min(), facts.max()}, null), 2);
  }

  /** Marks the rows that are NULL, and returns how many are not. */
  private int readNulls(HybridDecoder decoder, int rows) {
    long[] defined = buffers.output.words();
    boolean[] nulls = buffers.output.nulls();
    decoder.read(defined, rows);
    long present = 0;
    for (int row = 0; row < rows; row++) {
      nulls[row] = defined[row] == 0;
      present += defined[row];
    }
    return (int) present;
  }

  private Column spread(Column dense, int present, int rows) {
    boolean[] nulls = buffers.output.nulls();
    Layout layout = dense.layout();
    spread(dense.words(), present, nulls, rows);
    if (layout == Layout.WIDE) {
      spread(dense.highs(), present, nulls, rows);
    }
    return new Column(
        dense.words(),
        layout == Layout.WIDE ? dense.highs() : null,
        layout == Layout.BYTES ? dense.dictionary() : null,
        nulls);
  }

  /** Moves the values to their rows, from the last, with no branch that depends on the NULLs. */
  private static void spread(long[] words, int present, boolean[] nulls, int rows) {
    int next = present;
    for (int row = rows - 1; row >= next; row--) {
      int defined = nulls[row] ? 0 : 1;
      next -= defined;
      words[row] = words[next] & -defined;
    }
  }

  /** The oldest files pack levels from the highest bit of each byte down. */
  private static Bytes reverseBits(Bytes bits) {
    byte[] array = bits.array();
    for (int at = bits.position(); at < bits.position() + bits.remaining(); at++) {
      array[at] = (byte) (Integer.reverse(array[at]) >>> 24);
    }
    return bits;
  }

  private static Column noValues(int count) {
    throw InputFile.damaged("a page lacks its values or their dictionary");
  }

  private RuntimeException contradiction() {
    return InputFile.damaged(
        "the values of column \"" + column.name() + "\" contradict its statistics");
  }
}
