package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.PartBuffer;
import io.rangefold.runtime.value.Text;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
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

  /** An entry with a lower definition level stands for an empty or NULL list around the leaf. */
  private final int ofValue;

  private final PartBuffer values;
  private char[] repetitions = {};
  private char[] definitions = {};
  private int entries;

  private final long[] blockRepetitions = new long[Batch.MAX_ROWS];
  private final long[] blockDefinitions = new long[Batch.MAX_ROWS];
  private final int[] places = new int[Batch.MAX_ROWS];
  private final ColumnBuffer spread = new ColumnBuffer();
  private @Nullable PageReader page;
  private @Nullable Column blockValues;

  /** The block's entries and stored values, and how many of each have been passed. */
  private int blockEntries;

  private int blockStored;
  private int entriesPassed;
  private int storedPassed;

  /** The chunk's entries, the first after the block, and the row that comes next. */
  private long chunkEntries;

  private long nextEntry;
  private long nextRow;

  LeafReader(
      ColumnChunkReader chunks,
      ParquetColumn column,
      int ofValue,
      PartBuffer values,
      Reservation memory) {
    this.chunks = chunks;
    this.column = column;
    this.ofValue = ofValue;
    this.values = values;
    this.memory = memory;
  }

  /** Begins on a row group, and returns about how many bytes its values will take. */
  double start(RowGroup group) {
    ColumnMetaData chunk = column.chunkIn(group);
    chunks.start(group);
    chunkEntries = chunk.getNum_values();
    nextEntry = 0;
    nextRow = 0;
    blockEntries = 0;
    entriesPassed = 0;
    page = null;
    return (double) chunk.getTotal_uncompressed_size() + (double) chunkEntries * Long.BYTES;
  }

  /** Replaces the levels and the values with those of the wanted rows from a row on. */
  void read(long row, Picks rows) throws IOException {
    values.clear();
    entries = 0;
    for (int first = 0, last; first < rows.count(); first = last + 1) {
      last = rows.isAll() ? rows.count() - 1 : first;
      while (last + 1 < rows.count() && rows.row(last + 1) == rows.row(last) + 1) {
        last++;
      }
      skipTo(row + rows.row(first));
      pass(last + 1 - first, true);
    }
  }

  int entries() {
    return entries;
  }

  char[] repetitions() {
    return repetitions;
  }

  char[] definitions() {
    return definitions;
  }

  /** Where each row has one entry, the pages before a row need not be read. */
  private void skipTo(long row) throws IOException {
    if (column.maxRepetition() == 0 && row > nextEntry) {
      entriesPassed = blockEntries;
      nextEntry = row;
      nextRow = row;
    } else if (row > nextRow) {
      pass((int) (row - nextRow), false);
    }
  }

  /** Moves past so many rows, to the entry that begins the next. */
  private void pass(int rows, boolean wanted) throws IOException {
    int left = rows;
    while (left >= 0 && (entriesPassed < blockEntries || nextBlock())) {
      int end = entriesPassed;
      while (end < blockEntries && (left -= (int) ((blockRepetitions[end] - 1) >>> 63)) >= 0) {
        end++;
      }
      if (wanted) {
        keep(entriesPassed, end);
      } else {
        storedPassed += countStored(entriesPassed, end);
      }
      entriesPassed = end;
    }
    if (left > 0) {
      throw damaged("has fewer rows than its row group");
    }
    nextRow += rows;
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
    entriesPassed = 0;
    storedPassed = 0;
    return true;
  }

  private int countStored(int from, int to) {
    long below = column.maxDefinition() - 1L;
    long stored = 0;
    for (int entry = from; entry < to; entry++) {
      stored += (below - blockDefinitions[entry]) >>> 63;
    }
    return (int) stored;
  }

  private void keep(int from, int to) {
    makeRoom(to - from);
    int first = storedPassed;
    int stored = first;
    int count = 0;
    int below = column.maxDefinition() - 1;
    for (int entry = from, at = entries; entry < to; entry++, at++) {
      int definition = (int) blockDefinitions[entry];
      repetitions[at] = (char) blockRepetitions[entry];
      definitions[at] = (char) definition;
      int present = (below - definition) >>> 31;
      places[count] = stored | (present - 1);
      stored += present;
      count += ~(definition - ofValue) >>> 31;
    }
    entries += to - from;
    storedPassed = stored;
    if (count > stored - first) {
      values.addAll(spread.gatherOrNull(blockValues(), places, count), 0, count);
    } else if (count > 0) {
      values.addAll(blockValues(), first, count);
    }
  }

  private Column blockValues() {
    if (blockValues == null) {
      blockValues = Objects.requireNonNull(page).readValues(blockStored);
    }
    return blockValues;
  }

  private void makeRoom(int count) {
    if (repetitions.length - entries < count) {
      int needed = InputFile.checkSize("a batch of lists", (long) entries + count, Text.MAX_BYTES);
      repetitions = grown(repetitions, 2 * needed);
      definitions = grown(definitions, repetitions.length);
    }
  }

  private char[] grown(char[] levels, int length) {
    char[] longer = memory.chars(length);
    System.arraycopy(levels, 0, longer, 0, entries);
    memory.free(levels);
    return longer;
  }

  private RangefoldException damaged(String problem) {
    return InputFile.damaged("column \"%s\" %s".formatted(column.name(), problem));
  }
}
