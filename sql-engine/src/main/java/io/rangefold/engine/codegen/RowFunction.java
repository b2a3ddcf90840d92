package io.rangefold.engine.codegen;

import io.rangefold.runtime.column.Batch;

/** One thread's evaluator of a term that has a kernel of its own, a row at a time. */
public final class RowFunction implements BatchListener {
  private final Runner runner;
  private final boolean invariant;
  private boolean known;
  private long lastRun;

  RowFunction(Program program, Runner caller) {
    runner = new Runner(program, caller);
    invariant = program.terms().get(0).isInvariant();
  }

  @Override
  public void begin(Batch batch) {
    if (!known) {
      runner.begin(batch);
    }
  }

  /** As {@link #evaluate}, but only once in each run of a loop. Runs are numbered from 1. */
  public Cell evaluateOnce(int row, long run) {
    if (run != lastRun) {
      evaluate(row);
      lastRun = run;
    }
    return runner.result();
  }

  /** The value for a row of the current batch. It is valid until the next call. */
  public Cell evaluate(int row) {
    if (!known) {
      runner.run(Runner.NO_ROWS, row);
      known = invariant;
    }
    Cell result = runner.result();
    if (result.text != null) {
      result.text.checkCancelledIfLong();
    }
    return result;
  }
}
