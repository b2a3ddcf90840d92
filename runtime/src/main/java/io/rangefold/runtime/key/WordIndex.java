package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;

/**
 * A linear-probing table of one lane's words, for keys that are few and never NULL. It stays in the
 * cache, so one short loop does best.
 */
final class WordIndex implements KeyIndex {

  private final int shift;
  private final long[] words;

  /** The id of each word plus one, or 0. */
  private final int[] entries;

  WordIndex(int keys, Reservation memory) {
    int bits = HashIndex.bitsFor(keys, memory);
    shift = Long.SIZE - bits;
    words = memory.longs(1 << bits);
    entries = memory.zeroedInts(1 << bits);
  }

  @Override
  public int capacity() {
    return 1 << (Long.SIZE - shift - 2);
  }

  @Override
  public boolean encode(Column[] lanes, int count, long[] codes) {
    System.arraycopy(lanes[0].words(), 0, codes, 0, count);
    return RowLists.countPresent(lanes[0].nulls(), count) == count;
  }

  @Override
  public void restore(long[] codes, int count, int firstId) {
    for (int i = 0; i < count; i++) {
      put(probe(codes[i]), codes[i], firstId + i);
    }
  }

  @Override
  public void insert(KeyBatch batch, int[] ids) {
    long[] codes = batch.codes();
    int absent = read(codes, batch.count(), ids) ? 0 : batch.listUnresolved(ids);
    for (int i = 0; i < absent; i++) {
      int row = batch.rows()[i];
      int at = probe(codes[row]);
      if (entries[at] == 0) {
        put(at, codes[row], batch.add(row));
      }
      ids[row] = entries[at] - 1;
    }
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    read(batch.codes(), batch.count(), ids);
    boolean[] nulls = batch.lanes()[0].nulls();
    for (int i = 0; nulls != null && i < batch.count(); i++) {
      ids[i] |= (int) Masks.of(nulls[i]);
    }
  }

  /** Returns whether all were present. */
  private boolean read(long[] codes, int count, int[] ids) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      ids[i] = entries[probe(codes[i])] - 1;
      signs |= ids[i];
    }
    return signs >= 0;
  }

  /** The place that holds a word, or the empty one where it belongs. */
  private int probe(long word) {
    int at = (int) (Hashing.spread(word) >>> shift);
    while (words[at] != word && entries[at] != 0) {
      at = (at + 1) & (int) (-1L >>> shift);
    }
    return at;
  }

  private void put(int at, long word, int id) {
    words[at] = word;
    entries[at] = id + 1;
  }
}
