package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;

/**
 * The states of one aggregate in numbered slots: the groups of a GROUP BY, or the nodes of a range
 * structure. Threads may work on it at once as long as none writes a slot that another uses.
 */
public interface Accumulator {
  /** Makes sure of the slots {@code [0, slots)}. New ones are empty. Not for concurrent use. */
  void reserve(int slots);

  /** Empties the slots {@code [from, to)}. */
  void clear(int from, int to);

  /** Adds row {@code i} of the arguments to slot {@code slots[i]}, for {@code i < count}. */
  void add(int[] slots, Column[] arguments, int count);

  /** Adds the first {@code count} rows of the arguments to one slot. */
  default void addAll(int slot, Column[] arguments, int count) {
    add(RowLists.repeated(slot, count), arguments, count);
  }

  /** Merges row {@code i} of the states into slot {@code slots[i]}, for {@code i < count}. */
  void merge(int[] slots, Column[] states, int count);

  /**
   * Merges slot {@code sourceSlots[i]} of an accumulator of the same function into slot {@code
   * slots[i]}, for rising {@code i}. The source may be this one, and then each step sees the steps
   * before it: a running fold is one call.
   */
  void combine(int[] slots, Accumulator source, int[] sourceSlots, int count);

  /** Copies the strings that the slots have borrowed, each once. Not for concurrent use. */
  default void ownText() {}

  /** The states of the slots {@code [from, from + count)}, at most a batch. */
  Column[] states(int from, int count, BatchBuffer buffer);
}
