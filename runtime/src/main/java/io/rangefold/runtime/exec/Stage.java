package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Batch;
import org.jspecify.annotations.Nullable;

/** One thread's state of a streaming operator, which turns each batch into any number of others. */
public interface Stage {
  /** Begins on a batch, and returns the first output for it or null. */
  @Nullable Batch first(Batch input);

  /** A further output for the same input, or null. */
  default @Nullable Batch next() {
    return null;
  }
}
