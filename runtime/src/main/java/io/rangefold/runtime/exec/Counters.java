package io.rangefold.runtime.exec;

import java.util.concurrent.atomic.LongAdder;

/** The work that an operator's joins and kernels have done, for EXPLAIN ANALYZE. Thread-safe. */
public final class Counters {
  private final LongAdder pairs = new LongAdder();
  private final LongAdder touched = new LongAdder();

  /** Counts matching pairs that a join accounted for, whether or not it visited them. */
  public void cover(long count) {
    pairs.add(count);
  }

  /** Counts keys and values read by sorts, searches, scans, residuals and structures. */
  public void touch(long count) {
    touched.add(count);
  }

  public long pairs() {
    return pairs.sum();
  }

  public long touched() {
    return touched.sum();
  }
}
