package io.rangefold.runtime.group;

import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.exec.Source;

/** One execution of a {@link Grouping}. */
interface Grouper {
  /** A consumer of input rows for one thread. All are made on the same thread. */
  Sink newSink();

  /** The groups, once the sinks have seen every row. Closing them frees the grouper's memory. */
  Source finish();
}
