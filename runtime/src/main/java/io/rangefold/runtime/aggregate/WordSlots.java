package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/**
 * An accumulator whose slots are a few words each, side by side in one array so that a slot costs
 * one cache miss. An empty slot is all zeros.
 */
abstract class WordSlots implements Accumulator {
  private static final int MAX_WORDS = Integer.MAX_VALUE - 16;

  private final int width;
  private final Reservation memory;
  private long[] words = {};
  private int reserved;

  WordSlots(int width, Reservation memory) {
    this.width = width;
    this.memory = memory;
  }

  /** Merges the slots {@code sourceSlots} of an array like {@link #words} into {@code slots}. */
  abstract void fold(int[] slots, long[] source, int[] sourceSlots, int count);

  final long[] words() {
    return words;
  }

  @Override
  public final void reserve(int slots) {
    if (slots <= reserved) {
      return;
    }
    long needed = (long) slots * width;
    if (needed > MAX_WORDS) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "An aggregate has over " + MAX_WORDS / width + " partial results in one table");
    }
    if (needed > words.length) {
      long[] grown = memory.longs((int) Math.max(needed, Math.min(MAX_WORDS, 2L * words.length)));
      System.arraycopy(words, 0, grown, 0, reserved * width);
      memory.free(words);
      words = grown;
    }
    clear(reserved, slots);
    reserved = slots;
  }

  @Override
  public final void clear(int from, int to) {
    Arrays.fill(words, from * width, to * width, 0);
  }

  @Override
  public void addAll(int slot, Column[] arguments, int count) {
    add(Slots.repeated(slot, count), arguments, count);
  }

  @Override
  public final void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    fold(slots, ((WordSlots) source).words, sourceSlots, count);
  }

  /** Serves states that have one column for each word of a slot. */
  @Override
  public void merge(int[] slots, Column[] states, int count) {
    long[] rows = new long[count * width];
    for (int offset = 0; offset < width; offset++) {
      long[] column = states[offset].words();
      for (int i = 0; i < count; i++) {
        rows[i * width + offset] = column[i];
      }
    }
    fold(slots, rows, Slots.ASCENDING, count);
  }

  /** Gives one column for each word of a slot. */
  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    Column[] states = new Column[width];
    Arrays.setAll(states, offset -> column(offset, from, count, buffer.column(offset)));
    return states;
  }

  private Column column(int offset, int from, int count, ColumnBuffer buffer) {
    long[] target = buffer.words();
    for (int i = 0, at = from * width + offset; i < count; i++, at += width) {
      target[i] = words[at];
    }
    return Column.ofWords(target, null);
  }
}
