package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Layout;

/**
 * The slots of {@link ExactSum}: a count, and a sum of three <em>signed</em> digits in base 2^64.
 * With signed digits a small value of either sign touches only the lowest, and carries are rare.
 */
final class ExactSlots extends WordSlots {
  private static final int WIDTH = 4;
  private static final int LOW = 1;
  private static final int MIDDLE = 2;
  private static final int TOP = 3;

  ExactSlots(Reservation memory) {
    super(WIDTH, memory);
  }

  @Override
  public void add(int[] slots, Column[] arguments, int count) {
    Column values = arguments[0];
    boolean[] nulls = values.nulls();
    if (values.layout() == Layout.WIDE) {
      addWide(slots, values, count);
    } else if (nulls == null) {
      addWords(slots, values.words(), count);
    } else {
      addWords(slots, values.words(), nulls, count);
    }
  }

  private void addWords(int[] slots, long[] values, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at]++;
      addLow(words, at, values[i]);
    }
  }

  private void addWords(int[] slots, long[] values, boolean[] nulls, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at] += nulls[i] ? 0 : 1;
      addLow(words, at, values[i]);
    }
  }

  private void addWide(int[] slots, Column values, int count) {
    long[] words = words();
    long[] highs = values.highs();
    long[] lows = values.words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at] += values.isNull(i) ? 0 : 1;
      addWide(words, at, highs[i], lows[i]);
    }
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    Column values = arguments[0];
    long[] words = words();
    int at = slot * WIDTH;
    words[at] += Count.present(values.nulls(), count);
    long[] lows = values.words();
    if (values.layout() == Layout.WIDE) {
      long[] highs = values.highs();
      for (int i = 0; i < count; i++) {
        addWide(words, at, highs[i], lows[i]);
      }
      return;
    }
    // The upper halves cannot overflow, and tell how often the whole sum wrapped.
    long wrapped = 0;
    long uppers = 0;
    for (int i = 0; i < count; i++) {
      wrapped += lows[i];
      uppers += lows[i] >> Integer.SIZE;
    }
    long lowers = wrapped - (uppers << Integer.SIZE);
    addWide(words, at, uppers >> Integer.SIZE, uppers << Integer.SIZE);
    addLow(words, at, lowers);
  }

  @Override
  public void merge(int[] slots, Column[] states, int count) {
    long[] words = words();
    long[] counts = states[0].words();
    long[] highs = states[1].highs();
    long[] lows = states[1].words();
    long[] carries = states[2].words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      words[at] += counts[i];
      addWide(words, at, highs[i], lows[i]);
      words[at + TOP] += carries[i];
    }
  }

  @Override
  void fold(int[] slots, long[] source, int[] sourceSlots, int count) {
    long[] words = words();
    for (int i = 0; i < count; i++) {
      int at = slots[i] * WIDTH;
      int from = sourceSlots[i] * WIDTH;
      long middle = source[from + MIDDLE];
      long top = source[from + TOP];
      words[at] += source[from];
      addLow(words, at, source[from + LOW]);
      if ((middle | top) != 0) {
        addMiddle(words, at, middle);
        words[at + TOP] += top;
      }
    }
  }

  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    long[] words = words();
    long[] counts = buffer.column(0).words();
    long[] lows = buffer.column(1).words();
    long[] highs = buffer.column(1).highs();
    long[] carries = buffer.column(2).words();
    for (int i = 0; i < count; i++) {
      int at = (from + i) * WIDTH;
      long borrow = words[at + LOW] >> 63;
      counts[i] = words[at];
      lows[i] = words[at + LOW];
      highs[i] = words[at + MIDDLE] + borrow;
      carries[i] = words[at + TOP] + (words[at + MIDDLE] == Long.MIN_VALUE ? borrow : 0);
    }
    return ExactSum.states(buffer);
  }

  private static void addWide(long[] words, int at, long high, long low) {
    addLow(words, at, low);
    if (high != low >> 63) {
      addMiddle(words, at, high);
      addMiddle(words, at, low >>> 63);
    }
  }

  private static void addLow(long[] words, int at, long value) {
    long before = words[at + LOW];
    long sum = before + value;
    words[at + LOW] = sum;
    if (((before ^ sum) & (value ^ sum)) < 0) {
      addMiddle(words, at, value >> 63 | 1);
    }
  }

  private static void addMiddle(long[] words, int at, long value) {
    long before = words[at + MIDDLE];
    long sum = before + value;
    words[at + MIDDLE] = sum;
    if (((before ^ sum) & (value ^ sum)) < 0) {
      words[at + TOP] += value >> 63 | 1;
    }
  }
}
