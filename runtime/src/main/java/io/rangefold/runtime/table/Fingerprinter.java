package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Condition.Selector;
import io.rangefold.runtime.key.KeyHasher;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Gives the keys that hold no NULL a hash with all 64 bits' strength. For one thread. */
final class Fingerprinter {
  private static final int INTERPOLATIONS = 4;
  private static final int BITS_PER_MARK = 32;
  private static final int MAX_MARKS = 1 << 30;

  private final KeyHasher hasher;
  private final BatchBuffer buffer;
  private final long[] prints = new long[Batch.MAX_ROWS];
  private final int[] rows = new int[Batch.MAX_ROWS];

  Fingerprinter(List<DataType> types) {
    hasher =
        new KeyHasher(
            types.stream().map(type -> type.hasDictionary() ? DataType.BIGINT : type).toList());
    buffer = new BatchBuffer(types.size());
  }

  /** Puts the batch's fingerprints at the start of {@link #prints}, and returns their number. */
  int take(Batch batch) {
    Column[] keys = batch.columns().clone();
    for (int i = 0; i < keys.length; i++) {
      keys[i] =
          switch (keys[i].layout()) {
            case WORD, WIDE -> keys[i];
            case BYTES -> hashed(keys[i], batch.rows(), buffer.column(i).words());
          };
    }
    hasher.hash(keys, batch.rows(), prints);
    int count = 0;
    for (int row = 0; row < batch.rows(); row++) {
      prints[count] = prints[row];
      rows[count] = row;
      count += hasNull(batch, row) ? 0 : 1;
    }
    return count;
  }

  long[] prints() {
    return prints;
  }

  /** A bit for each of some fingerprints, with which most others are dismissed without a search. */
  static BitSet marksOf(long[] prints, Reservation memory) {
    long bits = Long.highestOneBit(Math.max(Long.SIZE, (long) BITS_PER_MARK * prints.length));
    BitSet marks = new BitSet((int) Math.min(MAX_MARKS, bits));
    memory.grow(marks.size() / Byte.SIZE);
    for (long print : prints) {
      marks.set(markOf(print, marks));
    }
    return marks;
  }

  private static int markOf(long print, BitSet marks) {
    return (int) print & (marks.size() - 1);
  }

  /** Selects the keys whose fingerprints are among some that are sorted, and have these marks. */
  Selector among(long[] sorted, BitSet marks) {
    return (batch, selected) -> {
      int count = take(batch);
      int found = 0;
      for (int i = 0; i < count; i++) {
        if (marks.get(markOf(prints[i], marks)) && holds(sorted, prints[i])) {
          selected[found++] = rows[i];
        }
      }
      return found;
    };
  }

  /**
   * Whether sorted fingerprints include one. They are spread evenly, so an interpolation search
   * finds its place in a few steps, where a binary search would miss the cache in most of its own.
   */
  static boolean holds(long[] sorted, long print) {
    if (sorted.length == 0) {
      return false;
    }
    int last = sorted.length - 1;
    double rowsPerUnit = sorted.length / 0x1p64;
    int at = last / 2;
    for (int step = 0; step < INTERPOLATIONS; step++) {
      double rows = ((double) print - (double) sorted[at]) * rowsPerUnit;
      at = (int) Math.max(0, Math.min(last, at + (long) rows));
    }
    int low = at;
    int high = at;
    for (long reach = 1; low > 0 && sorted[low] > print; reach *= 2) {
      low = (int) Math.max(0, low - reach);
    }
    for (long reach = 1; high < last && sorted[high] < print; reach *= 2) {
      high = (int) Math.min(last, high + reach);
    }
    return Arrays.binarySearch(sorted, low, high + 1, print) >= 0;
  }

  static Column hashed(Column text, int count, long[] hashes) {
    for (int row = 0; row < count; row++) {
      hashes[row] = KeyHasher.hashString(text.dictionary(), (int) text.words()[row]);
    }
    return Column.ofWords(hashes, null);
  }

  private static boolean hasNull(Batch batch, int row) {
    for (Column column : batch.columns()) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }
}
