package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.column.Dictionary;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;

/** Brings text from any dictionaries into one in which each string occurs once. For one thread. */
public final class StringPool {
  private final TextTable table;
  private final TextCoder coder;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final long[] codes = new long[Batch.MAX_ROWS];

  public StringPool(Reservation memory) {
    table = new TextTable(memory);
    coder =
        new TextCoder(new ShortStrings(table, memory), memory.threshold(Threshold.MEMO_STRINGS));
  }

  /**
   * Overwrites the words of the rows {@code [from, to)} with the pool's codes for their strings.
   * New strings are numbered in the order in which they come.
   */
  public void recode(Column text, int from, int to) {
    for (int start = from; start < to; start += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, to - start);
      coder.encode(buffer.slice(text, start, count), count, codes);
      System.arraycopy(codes, 0, text.words(), start, count);
    }
  }

  /** The strings so far. It stays valid after the pool's memory is released. */
  public Dictionary dictionary() {
    return table.dictionary();
  }
}
