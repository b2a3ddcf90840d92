package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

/** One word of every key in a table, by id. */
final class StoredColumn {
  private final Reservation memory;
  private long[] words;
  private boolean @Nullable [] nulls;
  private int size;

  StoredColumn(int capacity, Reservation memory) {
    this.memory = memory;
    words = memory.longs(capacity);
  }

  Column column() {
    return Column.ofWords(words, nulls);
  }

  /** Appends the rows {@code rows[from, to)}. */
  void append(long[] source, boolean @Nullable [] sourceNulls, int[] rows, int from, int to) {
    if (size + to - from > words.length) {
      grow(Math.max(size + to - from, 2 * words.length));
    }
    RowLists.gather(source, rows, from, to - from, words, size);
    int shift = size - from;
    for (int i = from; sourceNulls != null && i < to; i++) {
      if (sourceNulls[rows[i]]) {
        nulls = nulls == null ? memory.flags(words.length) : nulls;
        nulls[shift + i] = true;
      }
    }
    size += to - from;
  }

  boolean matches(int id, Column lane, int row) {
    return words[id] == lane.words()[row] && lane.isNull(row) == (nulls != null && nulls[id]);
  }

  /** Changes to -1 each id whose word is not the row's. */
  void confirm(int[] ids, Column lane, int count) {
    long[] stored = words;
    long[] given = lane.words();
    boolean anyNull = nulls != null || lane.nulls() != null;
    for (int i = 0; i < count; i++) {
      int id = ids[i];
      if (id >= 0 && (anyNull ? !matches(id, lane, i) : stored[id] != given[i])) {
        ids[i] = -1;
      }
    }
  }

  private void grow(int capacity) {
    long[] grown = memory.longs(capacity);
    System.arraycopy(words, 0, grown, 0, size);
    memory.free(words);
    words = grown;
    if (nulls != null) {
      boolean[] flags = memory.flags(grown.length);
      System.arraycopy(nulls, 0, flags, 0, size);
      memory.free(nulls);
      nulls = flags;
    }
  }
}
