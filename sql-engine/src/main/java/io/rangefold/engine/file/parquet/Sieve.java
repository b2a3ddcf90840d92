package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.exec.KeyFilter;

/** One thread's use of a join's filter. It rests for a while whenever it removes too little. */
final class Sieve {
  private static final int RESTING_BATCHES = 32;

  private final int column;
  private final KeyFilter filter;
  private final BatchBuffer output;
  private final int[] kept = new int[Batch.MAX_ROWS];
  private int resting;

  Sieve(int column, KeyFilter filter, int width) {
    this.column = column;
    this.filter = filter;
    this.output = new BatchBuffer(width);
  }

  /** The rows that may find a partner, and perhaps others. There may be none. */
  Batch apply(Batch batch) {
    if (resting > 0) {
      resting--;
      return batch;
    }
    int count = filter.select(batch.column(column).words(), batch.rows(), kept);
    if (2 * count > batch.rows()) {
      resting = RESTING_BATCHES;
      return batch;
    }
    return output.gather(batch.columns(), kept, count);
  }
}
