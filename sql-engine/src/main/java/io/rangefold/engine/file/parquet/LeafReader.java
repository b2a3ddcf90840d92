package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.PartBuffer;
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
  private byte[] repetitions = {};
  private byte[] definitions = {};
  private int entries;
  private boolean keepsLevels;

  private final byte[] blockRepetitions = new byte[Batch.MAX_ROWS + LevelBits.PADDING];
  private final byte[] blockDefinitions = new byte[Batch.MAX_ROWS + LevelBits.PADDING];
  private final int[] places = new int[Batch.MAX_ROWS];
  private final ColumnBuffer spread = new ColumnBuffer();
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

  /** Has this leaf keep its levels, as one of those under each nested field must. */
  LeafReader withLevels() {
    keepsLevels = true;
    return this;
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

  byte[] repetitions() {
    return repetitions;
  }

  byte[] definitions() {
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
      int end = left >= rowsAhead ? blockEntries : startOfRow(left);
      if (wanted) {
        keep(entriesPassed, end);
      } else {
        storedPassed += countStored(entriesPassed, end);
      }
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
    for (int left = rows; (left += (blockRepetitions[entry] - 1) >> 31) >= 0; ) {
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

  private void keep(int from, int to) {
    if (keepsLevels) {
      keepLevels(from, to);
    }
    int stored = to - from == blockEntries ? blockStored : countStored(from, to);
    boolean dense =
        stored == to - from
            || ofValue == column.maxDefinition()
            || stored == LevelBits.count(ofValue, blockDefinitions, from, to);
    if (!dense) {
      int count = place(from, to);
      values.addAll(spread.gatherOrNull(blockValues(), places, count), 0, count);
    } else if (stored > 0) {
      values.addAll(blockValues(), storedPassed, stored);
    }
    storedPassed += stored;
  }

  private void keepLevels(int from, int to) {
    makeRoom(to - from);
    System.arraycopy(blockRepetitions, from, repetitions, entries, to - from);
    System.arraycopy(blockDefinitions, from, definitions, entries, to - from);
    entries += to - from;
  }

  /** Finds each value's place among those stored, or -1 for NULL, and returns their number. */
  private int place(int from, int to) {
    int below = column.maxDefinition() - 1;
    int stored = storedPassed;
    int count = 0;
    for (int entry = from; entry < to; entry++) {
      int definition = Byte.toUnsignedInt(blockDefinitions[entry]);
      int present = (below - definition) >>> 31;
      places[count] = stored | (present - 1);
      stored += present;
      count += ~(definition - ofValue) >>> 31;
    }
    return count;
  }

  private Column blockValues() {
    if (blockValues == null) {
      blockValues = Objects.requireNonNull(page).readValues(blockStored);
    }
    return blockValues;
  }

  private void makeRoom(int count) {
    if (repetitions.length - entries < count + LevelBits.PADDING) {
      int needed =
          InputFile.checkSize("a batch of lists", (long) entries + count, PartBuffer.MAX_BYTES);
      repetitions = grown(repetitions, 2 * needed + LevelBits.PADDING);
      definitions = grown(definitions, repetitions.length);
    }
  }

  private byte[] grown(byte[] levels, int length) {
    byte[] longer = memory.byteArray(length);
    System.arraycopy(levels, 0, longer, 0, entries);
    memory.free(levels);
    return longer;
  }

  private RangefoldException damaged(String problem) {
    return InputFile.damaged("column \"%s\" %s".formatted(column.name(), problem));
  }
}
