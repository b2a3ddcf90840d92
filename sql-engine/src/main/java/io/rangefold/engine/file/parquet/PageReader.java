package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.Scratch;
import io.rangefold.runtime.arrow.Words;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.io.IOException;
import java.util.function.Function;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** One thread's decoder of the data pages of a column, one after another. */
final class PageReader {
  private final ParquetColumn column;
  private final ColumnFacts facts;
  private final Converter converter;
  private final Pages pages;
  private final Scratch scratch;
  private final Levels levels;
  private final ColumnBuffer output = new ColumnBuffer();
  private Function<Picks, Column> values = PageReader::noValues;
  private @Nullable HybridDecoder repetitions;
  private @Nullable HybridDecoder definitions;
  private boolean knownWithinFacts;
  private boolean readsValues = true;

  /** Operators rely on the facts, which come from statistics, so each value is held to them. */
  PageReader(ParquetColumn column, ColumnFacts facts, Pages pages, Reservation memory) {
    this.column = column;
    this.facts = facts;
    this.converter = new Converter(column, facts.min());
    this.levels = new Levels(column.maxDefinition());
    this.pages = pages;
    this.scratch = new Scratch(memory);
  }

  /** From now on only levels are read, so the rest of a page need not be decompressed. */
  void ignoreValues() {
    readsValues = false;
  }

  boolean readsValues() {
    return readsValues;
  }

  /** Loads a page, whose codes, if it has any, refer to the dictionary. */
  void start(Pages.Page page, @Nullable PageDictionary dictionary) throws IOException {
    PageHeader header = page.header();
    Bytes body = pages.body(page);
    if (header.getType() == PageType.DATA_PAGE) {
      DataPageHeader data = header.getData_page_header();
      body = expand(data, body, header.getUncompressed_page_size());
      int count = data.getNum_values();
      repetitions =
          takeLevels(data.getRepetition_level_encoding(), column.maxRepetition(), count, body);
      definitions =
          takeLevels(data.getDefinition_level_encoding(), column.maxDefinition(), count, body);
      startValues(data.getEncoding(), body, dictionary);
    } else {
      DataPageHeaderV2 data = header.getData_page_header_v2();
      repetitions =
          levelsIn(body.take(data.getRepetition_levels_byte_length()), column.maxRepetition());
      definitions =
          levelsIn(body.take(data.getDefinition_levels_byte_length()), column.maxDefinition());
      long size = (long) header.getUncompressed_page_size() - body.position();
      body = data.isIs_compressed() && readsValues ? pages.expand(body, size) : body;
      startValues(data.getEncoding(), body, dictionary);
    }
    levels.start(definitions);
  }

  /** Moves past entries of a leaf that lies in no list. */
  void skip(int rows) {
    for (int left = rows; left > 0; left -= Batch.MAX_ROWS) {
      skipValues(levels.valuesOf(Picks.none(Math.min(left, Batch.MAX_ROWS))).span());
    }
  }

  /** Reads the levels of at most a batch of entries. Their values must then be read or skipped. */
  void readLevels(int count, byte[] repetitionLevels, byte[] definitionLevels) {
    Levels.read(repetitions, column.maxRepetition(), count, repetitionLevels);
    Levels.read(definitions, column.maxDefinition(), count, definitionLevels);
  }

  Column readValues(int count) {
    return count == 0
        ? Column.ofNulls(column.readable().type().layout(), 0)
        : decode(Picks.all(count));
  }

  void skipValues(int count) {
    if (count > 0 && readsValues) {
      Column unused = decode(Picks.none(count));
    }
  }

  /** The wanted rows among the next, which are at most a batch. */
  Column read(Picks rows) {
    Picks stored = levels.valuesOf(rows);
    int present = stored.count();
    Column dense = stored.span() == 0 ? null : decode(stored);
    if (present < rows.count() && !facts.nullable()) {
      throw contradiction();
    } else if (dense == null || present == 0) {
      return Column.ofNulls(column.readable().type().layout(), rows.count());
    } else if (!knownWithinFacts
        && !Words.within(dense.words(), present, facts.min(), facts.max())) {
      throw contradiction();
    }
    return present == rows.count() ? dense : levels.spread(dense, present, rows.count());
  }

  private Bytes expand(DataPageHeader data, Bytes body, int size) {
    boolean repeats = column.maxRepetition() > 0;
    boolean mayBeAbsent = column.maxDefinition() > 0;
    boolean lacksLengths =
        (repeats && data.getRepetition_level_encoding() == Encoding.BIT_PACKED)
            || (mayBeAbsent && data.getDefinition_level_encoding() == Encoding.BIT_PACKED);
    return readsValues || lacksLengths
        ? pages.expand(body, size)
        : pages.expandSections(body, size, (repeats ? 1 : 0) + (mayBeAbsent ? 1 : 0));
  }

  private Column decode(Picks stored) {
    return NoInline.get(() -> values.apply(stored));
  }

  private void startValues(Encoding encoding, Bytes page, @Nullable PageDictionary dictionary) {
    knownWithinFacts = facts.min() == Long.MIN_VALUE && facts.max() == Long.MAX_VALUE;
    if (page.remaining() == 0 || !readsValues) {
      values = PageReader::noValues;
    } else if (encoding != Encoding.RLE_DICTIONARY && encoding != Encoding.PLAIN_DICTIONARY) {
      Decoder decoder = Decoder.of(encoding, column, page, scratch);
      values =
          factsFitType()
              ? picks -> converter.read(decoder, picks, output)
              : picks -> converter.check(converter.read(decoder, picks, output), picks.count());
    } else if (dictionary == null) {
      values = PageReader::noValues;
    } else {
      int width = page.nextByte();
      HybridDecoder codes = new HybridDecoder(page, width);
      values = picks -> dictionary.read(codes, picks, output);
      knownWithinFacts = knownWithinFacts || dictionary.isWithin(facts.min(), facts.max());
    }
  }

  /** Then the check of the facts is a check of the type too. */
  private boolean factsFitType() {
    DataType type = column.readable().type();
    return type.isIntegerWord()
        && Words.fit(type, Column.ofWords(new long[] {facts.min(), facts.max()}, null), 2);
  }

  private static @Nullable HybridDecoder levelsIn(Bytes levels, int greatest) {
    return greatest == 0 ? null : new HybridDecoder(levels, BitPacking.widthOf(greatest));
  }

  /** The oldest files pack levels from the highest bit of each byte down. */
  private static @Nullable HybridDecoder takeLevels(
      Encoding encoding, int greatest, int count, Bytes page) {
    if (greatest == 0) {
      return null;
    } else if (encoding != Encoding.BIT_PACKED) {
      return levelsIn(page.take(page.nextInt()), greatest);
    }
    int width = BitPacking.widthOf(greatest);
    Bytes bits = page.take(((long) count * width + 7) / Byte.SIZE);
    BitPacking.reverse(bits.array(), bits.position(), width, count);
    return HybridDecoder.ofBits(bits, width);
  }

  private static Column noValues(Picks picks) {
    throw InputFile.damaged("a page lacks its values or their dictionary");
  }

  private RuntimeException contradiction() {
    return InputFile.damaged(
        "the values of column \"" + column.name() + "\" contradict its statistics");
  }
}
