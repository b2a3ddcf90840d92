package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.engine.file.format.OpenFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/**
 * Reads the levels and the values that one leaf of a nested column has in some rows. A row may go
 * on through any number of pages. Levels are decoded a block of entries at a time, and a block's
 * values only if one of its rows is wanted.
 */
final class LeafReader {
  private final ColumnChunkReader chunks;
  private final ParquetColumn column;
  private final Reservation memory;

  private final byte[] blockRepetitions = new byte[Batch.MAX_ROWS + LevelBits.PADDING];
  private final byte[] blockDefinitions = new byte[Batch.MAX_ROWS + LevelBits.PADDING];
  private @Nullable PageReader page;
  private @Nullable Column blockValues;

  /** The block's entries and stored values, and how many of each have been passed. */
  private int blockEntries;

  private int blockStored;
  private int entriesPassed;
  private int storedPassed;

  /** The rows that begin in the rest of the block. */
  private int rowsAhead;

  /** The chunk's entries, the first after the block, and the row that comes next. */
  private long chunkEntries;

  private long nextEntry;
  private long nextRow;

  /** Takes the block's entries {@code [from, to)}, which have so many of its stored values. */
  interface Sink {
    void take(int from, int to, int firstStored, int stored);
  }

  LeafReader(Query query, OpenFile file, ParquetColumn column, Reservation memory) {
    this.chunks = new ColumnChunkReader(query, file, column, ColumnFacts.UNKNOWN, memory);
    this.column = column;
    this.memory = memory;
  }

  /** For a caller that never asks for {@link #values}. */
  LeafReader withoutValues() {
    chunks.ignoreValues();
    return this;
  }

  ParquetColumn column() {
    return column;
  }

  void start(RowGroup group) {
    chunks.start(group);
    chunkEntries = column.chunkIn(group).getNum_values();
    nextEntry = 0;
    nextRow = 0;
    blockEntries = 0;
    entriesPassed = 0;
    page = null;
  }

  /** Passes on the entries of the wanted rows from a row on. */
  void read(long row, Picks rows, Sink sink) throws IOException {
    for (int first = 0, last; first < rows.count(); first = last + 1) {
      last = rows.isAll() ? rows.count() - 1 : first;
      while (last + 1 < rows.count() && rows.row(last + 1) == rows.row(last) + 1) {
        last++;
      }
      skipTo(row + rows.row(first));
      pass(last + 1 - first, sink);
    }
  }

  byte[] repetitions() {
    return blockRepetitions;
  }

  byte[] definitions() {
    return blockDefinitions;
  }

  /** The block's stored values, which are those that are not NULL. */
  Column values() {
    if (blockValues == null) {
      blockValues = Objects.requireNonNull(page).readValues(blockStored);
    }
    return blockValues;
  }

  /** Where each row has one entry, the pages before a row need not be read. */
  private void skipTo(long row) throws IOException {
    if (column.maxRepetition() == 0 && row > nextEntry) {
      entriesPassed = blockEntries;
      nextEntry = row;
      nextRow = row;
    } else if (row > nextRow) {
      pass((int) (row - nextRow), null);
    }
  }

  /** Moves past so many rows, to the entry that begins the next. */
  private void pass(int rows, @Nullable Sink sink) throws IOException {
    int left = rows;
    while (left >= 0 && (entriesPassed < blockEntries || nextBlock())) {
      int end = left >= rowsAhead ? blockEntries : startOfRow(left);
      int stored =
          end - entriesPassed == blockEntries ? blockStored : countStored(entriesPassed, end);
      if (sink != null) {
        sink.take(entriesPassed, end, storedPassed, stored);
      }
      storedPassed += stored;
      entriesPassed = end;
      int begun = rowsAhead;
      rowsAhead = Math.max(0, begun - left);
      left -= begun;
    }
    if (left > 0) {
      throw damaged("has fewer rows than its row group");
    }
    nextRow += rows;
  }

  /** The entry of the block that begins a row, after so many others have begun. */
  private int startOfRow(int rows) {
    if (column.maxRepetition() == 0) {
      return entriesPassed + rows;
    }
    int entry = entriesPassed;
    int left = rows;
    for (; left >= Long.SIZE; entry += Long.SIZE) {
      left -= Long.SIZE - LevelBits.count(1, blockRepetitions, entry, entry + Long.SIZE);
    }
    while ((left += (blockRepetitions[entry] - 1) >> 31) >= 0) {
      entry++;
    }
    return entry;
  }

  private boolean nextBlock() throws IOException {
    if (page != null && blockValues == null) {
      page.skipValues(blockStored);
    }
    page = null;
    if (nextEntry >= chunkEntries) {
      return false;
    }
    memory.checkCancelled();
    blockEntries = (int) Math.min(Batch.MAX_ROWS, chunks.seek(nextEntry));
    page = chunks.advance(nextEntry, blockEntries);
    page.readLevels(blockEntries, blockRepetitions, blockDefinitions);
    if (nextEntry == 0 && blockRepetitions[0] != 0) {
      throw damaged("begins in the middle of a row");
    }
    nextEntry += blockEntries;
    blockValues = null;
    blockStored = countStored(0, blockEntries);
    rowsAhead = blockEntries - LevelBits.count(1, blockRepetitions, 0, blockEntries);
    entriesPassed = 0;
    storedPassed = 0;
    return true;
  }

  private int countStored(int from, int to) {
    return LevelBits.count(column.maxDefinition(), blockDefinitions, from, to);
  }

  private RangefoldException damaged(String problem) {
    return InputFile.damaged("column \"%s\" %s".formatted(column.name(), problem));
  }
}
