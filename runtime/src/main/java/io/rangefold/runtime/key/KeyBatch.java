package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;

/** One thread's batch of keys on its way through a {@link KeyIndex}. */
final class KeyBatch {
  private final KeyStore store;
  private final KeyEncoder encoder;
  private final long[] codes = new long[Batch.MAX_ROWS];
  private final int[] rows = new int[Batch.MAX_ROWS];
  private Column[] keys = {};
  private Column[] lanes = {};
  private int count;
  private int firstNewId;
  private int added;

  KeyBatch(KeyStore store, KeyEncoder encoder) {
    this.store = store;
    this.encoder = encoder;
  }

  void load(Column[] given, int rowCount) {
    keys = given;
    lanes = encoder.encode(given, rowCount);
    count = rowCount;
    firstNewId = store.size();
    added = 0;
  }

  int count() {
    return count;
  }

  Column[] lanes() {
    return lanes;
  }

  long[] codes() {
    return codes;
  }

  /**
   * Lists the rows whose id is negative at the start of {@link #rows}, and returns their number.
   * The list may be walked while its rows are {@linkplain #add added}.
   */
  int listUnresolved(int[] ids) {
    int unresolved = 0;
    for (int i = 0; i < count; i++) {
      rows[unresolved] = i;
      unresolved += ids[i] >>> 31;
    }
    return unresolved;
  }

  int[] rows() {
    return rows;
  }

  /** Gives a row's key the next id. */
  int add(int row) {
    rows[added] = row;
    return firstNewId + added++;
  }

  /** Copies the keys added so far to the store, a column at a time. */
  void storeAdded() {
    int stored = store.size() - firstNewId;
    if (stored < added) {
      store.append(keys, lanes, rows, stored, added);
    }
  }

  boolean matches(int id, int row) {
    if (id >= store.size()) {
      storeAdded();
    }
    return store.matches(id, lanes, row);
  }

  /** Changes to -1 each id whose key is not the row's. */
  void confirm(int[] ids) {
    store.confirm(ids, lanes, count);
  }
}
