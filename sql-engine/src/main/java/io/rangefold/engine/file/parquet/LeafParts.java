package io.rangefold.engine.file.parquet;

import io.rangefold.engine.file.format.InputFile;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.value.PartBuffer;
import java.io.IOException;

/** The levels and the encoded values that a leaf has in some rows, for a {@link NestedReader}. */
final class LeafParts {
  private final LeafReader leaf;
  private final Reservation memory;

  /** An entry with a lower definition level stands for an empty or NULL list around the leaf. */
  private final int ofValue;

  private final PartBuffer values;
  private final int[] places = new int[Batch.MAX_ROWS];
  private final ColumnBuffer spread = new ColumnBuffer();
  private byte[] repetitions = {};
  private byte[] definitions = {};
  private int entries;
  private boolean keepsLevels;

  LeafParts(LeafReader leaf, int ofValue, PartBuffer values, Reservation memory) {
    this.leaf = leaf;
    this.ofValue = ofValue;
    this.values = values;
    this.memory = memory;
  }

  /** Has this leaf keep its levels, as one of those under each nested field must. */
  LeafParts withLevels() {
    keepsLevels = true;
    return this;
  }

  LeafReader reader() {
    return leaf;
  }

  /** Replaces the levels and the values with those of the wanted rows from a row on. */
  void read(long row, Picks rows) throws IOException {
    values.clear();
    entries = 0;
    leaf.read(row, rows, this::keep);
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

  private void keep(int from, int to, int firstStored, int stored) {
    if (keepsLevels) {
      keepLevels(from, to);
    }
    boolean dense =
        stored == to - from
            || ofValue == leaf.column().maxDefinition()
            || stored == LevelBits.count(ofValue, leaf.definitions(), from, to);
    if (!dense) {
      int count = place(from, to, firstStored);
      values.addAll(spread.gatherOrNull(leaf.values(), places, count), 0, count);
    } else if (stored > 0) {
      values.addAll(leaf.values(), firstStored, stored);
    }
  }

  private void keepLevels(int from, int to) {
    makeRoom(to - from);
    System.arraycopy(leaf.repetitions(), from, repetitions, entries, to - from);
    System.arraycopy(leaf.definitions(), from, definitions, entries, to - from);
    entries += to - from;
  }

  /** Finds each value's place among those stored, or -1 for NULL, and returns their number. */
  private int place(int from, int to, int firstStored) {
    byte[] levels = leaf.definitions();
    int below = leaf.column().maxDefinition() - 1;
    int stored = firstStored;
    int count = 0;
    for (int entry = from; entry < to; entry++) {
      int definition = Byte.toUnsignedInt(levels[entry]);
      int present = (below - definition) >>> 31;
      places[count] = stored | (present - 1);
      stored += present;
      count += ~(definition - ofValue) >>> 31;
    }
    return count;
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
}
