package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Condition.Selector;
import io.rangefold.runtime.key.KeyHasher;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/** Gives the keys that hold no NULL a hash with all 64 bits' strength. For one thread. */
final class Fingerprinter {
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

  /** Selects the keys whose fingerprints are among some that are sorted. */
  Selector among(long[] sorted) {
    return (batch, selected) -> {
      int count = take(batch);
      int found = 0;
      for (int i = 0; i < count; i++) {
        if (Arrays.binarySearch(sorted, prints[i]) >= 0) {
          selected[found++] = rows[i];
        }
      }
      return found;
    };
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
