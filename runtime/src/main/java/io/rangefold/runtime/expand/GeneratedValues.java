package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;

/**
 * What a {@link Generator} gives for some rows of a batch. One thread measures the rows, and any
 * number may then read their values in any order.
 */
interface GeneratedValues {
  static GeneratedValues of(Generator generator, Query query, Reservation memory) {
    return generator instanceof Generator.Terms terms
        ? new SeriesValues(terms, query, memory)
        : new RepeatedLists((Generator.Elements) generator, query, memory);
  }

  /**
   * Sets the number of values of each of the rows {@code [from, to)}, or of fewer rows if their
   * values take memory.
   *
   * @return the end of the rows that were measured, which are at least one
   */
  int measure(Batch input, int from, int to, long[] lengths);

  /** Whether the measured rows have more text than one batch should hold. */
  default boolean hasMuchText() {
    return false;
  }

  /** How many of the first picks have no more than a batch's worth of text; at least one. */
  default int fitting(Picks picks) {
    return picks.count;
  }

  /** The picked values, all of which exist, or the field of them to which a path leads. */
  Column read(Picks picks, List<Integer> path, ColumnBuffer buffer);
}
