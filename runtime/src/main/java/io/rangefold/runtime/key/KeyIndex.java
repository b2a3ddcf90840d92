package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Column;

/** Finds the id of a key from its code. It never grows: its table makes another in its place. */
sealed interface KeyIndex permits DirectIndex, WordIndex, HashIndex {
  /** The most keys that it can hold. */
  int capacity();

  /** Writes each row's code, or -1 where it has none, and returns whether all have one. */
  boolean encode(Column[] lanes, int count, long[] codes);

  /** Enters the codes of different, absent keys, under consecutive ids. */
  void restore(long[] codes, int count, int firstId);

  /** Writes each row's id, adding the keys that are absent. Every row has a code. */
  void insert(KeyBatch batch, int[] ids);

  /** Writes each row's id, or -1. Threads may do so at once. */
  void find(KeyBatch batch, int[] ids);
}
