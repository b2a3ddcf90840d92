package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Lists of slots that recur. */
final class Slots {
  /** Slot {@code i} for row {@code i} of a batch. Never written. */
  static final int[] ASCENDING = IntStream.range(0, Batch.MAX_ROWS).toArray();

  private Slots() {}

  static int[] repeated(int slot, int count) {
    int[] slots = new int[count];
    Arrays.fill(slots, slot);
    return slots;
  }
}
