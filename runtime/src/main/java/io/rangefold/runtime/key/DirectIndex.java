package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/** An array with an element for every code of a narrow packing. */
final class DirectIndex implements KeyIndex {
  private final KeyPacking packing;

  /** The id of each code, or -1, after one element for the code -1. */
  private final int[] idOfCode;

  DirectIndex(KeyPacking packing, Reservation memory) {
    this.packing = packing;
    idOfCode = memory.ints((int) packing.codes() + 1);
    Arrays.fill(idOfCode, -1);
  }

  @Override
  public int capacity() {
    return Integer.MAX_VALUE;
  }

  @Override
  public boolean encode(Column[] lanes, int count, long[] codes) {
    return packing.pack(lanes, count, codes);
  }

  @Override
  public void restore(long[] codes, int count, int firstId) {
    for (int i = 0; i < count; i++) {
      idOfCode[(int) codes[i] + 1] = firstId + i;
    }
  }

  @Override
  public void insert(KeyBatch batch, int[] ids) {
    long[] codes = batch.codes();
    if (read(codes, batch.count(), ids)) {
      return;
    }
    int unresolved = batch.listUnresolved(ids);
    int[] rows = batch.rows();
    for (int i = 0; i < unresolved; i++) {
      int row = rows[i];
      int at = (int) codes[row] + 1;
      if (idOfCode[at] < 0) {
        idOfCode[at] = batch.add(row);
      }
      ids[row] = idOfCode[at];
    }
  }

  @Override
  public void find(KeyBatch batch, int[] ids) {
    read(batch.codes(), batch.count(), ids);
  }

  /** Returns whether all were present. */
  private boolean read(long[] codes, int count, int[] ids) {
    int[] table = idOfCode;
    int signs = 0;
    for (int i = 0; i < count; i++) {
      int id = table[(int) codes[i] + 1];
      ids[i] = id;
      signs |= id;
    }
    return signs >= 0;
  }
}
