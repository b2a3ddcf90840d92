package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.memory.Reservation;

/**
 * Slots to which a row is added by making it a state of its own and merging that, so that a
 * function says only once how two things combine.
 */
abstract class LiftingSlots extends WordSlots {

  LiftingSlots(int width, Reservation memory) {
    super(width, memory);
  }

  /** Writes to zeroed slots the state of each row. Those of rows with a NULL are not used. */
  abstract void lift(Column[] arguments, int count, long[] slots);

  @Override
  public final void add(int[] slots, Column[] arguments, int count) {
    long[] lifted = new long[count * width()];
    lift(arguments, count, lifted);
    boolean[] nulls = Count.anyNull(arguments, count);
    if (nulls == null) {
      fold(slots, lifted, RowLists.ASCENDING, count);
      return;
    }
    int[] rows = new int[count];
    int[] targets = new int[count];
    int present = 0;
    for (int i = 0; i < count; i++) {
      rows[present] = i;
      targets[present] = slots[i];
      present += nulls[i] ? 0 : 1;
    }
    fold(targets, lifted, rows, present);
  }
}
