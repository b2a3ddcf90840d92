package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Batch;

/** A compiled predicate over the columns of a batch. Immutable; executions share it. */
public interface Condition {
  Selector newSelector(Query query);

  /** One thread's instance. */
  interface Selector {
    /** Writes to {@code rows}, ascending, the rows that give TRUE, and returns their number. */
    int select(Batch input, int[] rows);
  }
}
