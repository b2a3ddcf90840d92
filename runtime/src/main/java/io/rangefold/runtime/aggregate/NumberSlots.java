package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.DoubleOrder;
import io.rangefold.runtime.type.WideOrder;

/**
 * Values of one or two words, as a field of rows that several such fields share, so that a row
 * costs one cache miss. A row begins with a bit for each field that says whether it has a value.
 */
final class NumberSlots implements ValueSlots {
  private final WordArray rows;
  private final int width;
  private final int flagWord;
  private final long flag;
  private final int low;
  private final DataType type;
  private final boolean wide;
  private final boolean integral;

  /** The field with the given number, whose words begin at an offset in the row. */
  NumberSlots(DataType type, WordArray rows, int field, int offset) {
    this.type = type;
    this.rows = rows;
    width = rows.width();
    flagWord = field / Long.SIZE;
    flag = 1L << field;
    low = offset;
    wide = type.isWide();
    integral = type.isIntegerWord();
  }

  @Override
  public void reserve(int slots) {
    rows.reserve(slots);
  }

  @Override
  public void prefetch(int[] slots, int count) {
    rows.prefetch(slots, count);
  }

  @Override
  public long release(int from, int to) {
    for (int slot = from; slot < to; slot++) {
      put(slot, 0, 0);
      rows.words()[slot * width + flagWord] ^= flag;
    }
    return 0;
  }

  @Override
  public long set(int slot, Column source, int row) {
    return put(slot, wide ? source.highs()[row] : 0, source.words()[row]);
  }

  @Override
  public long set(int slot, ValueSlots source, int from) {
    NumberSlots other = (NumberSlots) source;
    return put(slot, other.high(from), other.low(from));
  }

  @Override
  public boolean isNull(int slot) {
    return (rows.words()[slot * width + flagWord] & flag) == 0;
  }

  @Override
  public int compare(Column source, int row, int slot) {
    return compare(wide ? source.highs()[row] : 0, source.words()[row], slot);
  }

  @Override
  public int compare(ValueSlots source, int from, int slot) {
    NumberSlots other = (NumberSlots) source;
    return compare(other.high(from), other.low(from), slot);
  }

  @Override
  public Column column(int from, int count, ColumnBuffer buffer) {
    boolean[] nulls = buffer.nulls();
    for (int i = 0; i < count; i++) {
      nulls[i] = isNull(from + i);
    }
    long[] lows = rows.read(low, from, count, buffer.words());
    return wide
        ? Column.ofWide(lows, rows.read(low + 1, from, count, buffer.highs()), nulls)
        : Column.ofWords(lows, nulls);
  }

  private long key(long word) {
    return integral ? word : DoubleOrder.key(word);
  }

  private long low(int slot) {
    return rows.words()[slot * width + low];
  }

  private long high(int slot) {
    return wide ? rows.words()[slot * width + low + 1] : 0;
  }

  private int compare(long highWord, long lowWord, int slot) {
    return wide
        ? WideOrder.compare(type.kind(), highWord, lowWord, high(slot), low(slot))
        : Long.compare(key(lowWord), key(low(slot)));
  }

  private long put(int slot, long highWord, long lowWord) {
    long[] words = rows.words();
    int at = slot * width;
    words[at + flagWord] |= flag;
    words[at + low] = lowWord;
    if (wide) {
      words[at + low + 1] = highWord;
    }
    return 0;
  }
}
