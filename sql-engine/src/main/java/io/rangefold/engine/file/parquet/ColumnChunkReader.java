package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of a leaf, of which each row has one unless the leaf lies in a list. Of a page
 * in which none is wanted, it reads just the header.
 */
final class ColumnChunkReader implements FieldReader {
  private final Query query;
  private final ParquetColumn column;
  private final Reservation memory;
  private final Pages pages;
  private final PageReader reader;
  private Reservation dictionaryMemory;
  private @Nullable PageDictionary dictionary;

  // Pages that have been found, and are yet to be loaded.
  private Pages.@Nullable Page dictionaryPage;
  private Pages.@Nullable Page dataPage;

  /** The entry that the latest data page gives next, and the one after its last. */
  private long position;

  private long pageEnd;

  ColumnChunkReader(
      Query query, OpenFile file, ParquetColumn column, ColumnFacts facts, Reservation memory) {
    this.query = query;
    this.column = column;
    this.memory = memory;
    this.pages = new Pages(file, memory);
    this.reader = new PageReader(column, facts, pages, memory);
    this.dictionaryMemory = memory.child();
  }

  /** See {@link PageReader#ignoreValues}. */
  void ignoreValues() {
    reader.ignoreValues();
  }

  @Override
  public void start(RowGroup group) {
    pages.start(column.chunkIn(group));
    dictionary = null;
    dictionaryPage = null;
    pageEnd = 0;
  }

  /** Finds an entry's page, and returns how many entries that has from there on. */
  @Override
  public long seek(long entry) throws IOException {
    while (pageEnd <= entry) {
      query.checkCancelled();
      Pages.Page page = pages.next();
      if (page.header().getType() == PageType.DICTIONARY_PAGE) {
        dictionaryPage = page;
      } else {
        dataPage = page;
        position = pageEnd;
        pageEnd += page.entries();
      }
    }
    return pageEnd - entry;
  }

  @Override
  public Column read(long entry, Picks entries) throws IOException {
    return advance(entry, entries.span()).read(entries);
  }

  /** The page that was last sought, at an entry from which the caller must take so many. */
  PageReader advance(long entry, int count) throws IOException {
    if (dataPage != null) {
      load(dataPage);
    }
    int passed = (int) (entry - position);
    if (passed > 0) {
      NoInline.run(() -> reader.skip(passed));
    }
    position = entry + count;
    return reader;
  }

  private void load(Pages.Page page) throws IOException {
    if (dictionaryPage != null && reader.readsValues()) {
      PageHeader header = dictionaryPage.header();
      Bytes values = pages.expand(pages.body(dictionaryPage), header.getUncompressed_page_size());
      int size = header.getDictionary_page_header().getNum_values();
      dictionaryMemory.close();
      dictionaryMemory = memory.child();
      dictionary = new PageDictionary(column, values, size, dictionaryMemory);
      dictionaryPage = null;
    }
    reader.start(page, dictionary);
    dataPage = null;
  }
}
