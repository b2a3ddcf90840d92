package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;
import java.util.Arrays;

/** An accumulator that keeps the whole of each state in a {@link WordArray}. */
abstract class WordSlots extends WordArray implements Accumulator {
  WordSlots(int width, Reservation memory) {
    super(width, memory);
  }

  /** Merges the slots {@code sourceSlots} of an array like {@link #words} into {@code slots}. */
  abstract void fold(int[] slots, long[] source, int[] sourceSlots, int count);

  @Override
  public final void combine(int[] slots, Accumulator source, int[] sourceSlots, int count) {
    fold(slots, ((WordSlots) source).words(), sourceSlots, count);
  }

  /** Serves states that have one column for each word of a slot. */
  @Override
  public void merge(int[] slots, Column[] states, int count) {
    int width = width();
    long[] rows = new long[count * width];
    for (int offset = 0; offset < width; offset++) {
      long[] column = states[offset].words();
      for (int i = 0; i < count; i++) {
        rows[i * width + offset] = column[i];
      }
    }
    fold(slots, rows, RowLists.ASCENDING, count);
  }

  /** Gives one column for each word of a slot. */
  @Override
  public Column[] states(int from, int count, BatchBuffer buffer) {
    Column[] states = new Column[width()];
    Arrays.setAll(
        states,
        offset -> Column.ofWords(read(offset, from, count, buffer.column(offset).words()), null));
    return states;
  }
}
