package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import java.util.function.Supplier;

/**
 * For each position, the wrapping sums of some lanes over all positions before it. A position's
 * lanes lie together, so that reading them is one cache miss. Totals restart at each chunk, which
 * lets threads build chunks apart; a small table holds what precedes each chunk.
 */
final class RunningTotals {
  private static final int CHUNK_BITS = 14;

  private final int lanes;
  private final long[] totals;
  private final long[] bases;

  /** One thread's source of the values to be summed. */
  interface Values {
    /** The lanes of the positions {@code [from, from + count)}. */
    long[][] read(int from, int count);
  }

  /**
   * Sums {@code size} positions.
   *
   * @param totals room for {@code size + 1} positions; a position is written after it has been read
   */
  RunningTotals(Query query, int lanes, int size, long[] totals, Supplier<Values> newValues) {
    this.lanes = lanes;
    this.totals = totals;
    int chunks = (size >>> CHUNK_BITS) + 1;
    bases = new long[(chunks + 1) * lanes];
    int tasks = Math.min(chunks, 4 * query.threads());
    query.parallel(
        tasks,
        task -> {
          Values values = newValues.get();
          for (int chunk = chunks * task / tasks; chunk < chunks * (task + 1) / tasks; chunk++) {
            sumChunk(values, chunk, size);
          }
        });
    for (int i = lanes; i < bases.length; i++) {
      bases[i] += bases[i - lanes];
    }
    query.counters().touch(size);
  }

  /** The sum of one lane over the positions before this one. */
  long before(int position, int lane) {
    return totals[position * lanes + lane] + bases[(position >>> CHUNK_BITS) * lanes + lane];
  }

  private void sumChunk(Values values, int chunk, int size) {
    int end = Math.min(size, (chunk + 1) << CHUNK_BITS);
    long[] running = new long[lanes];
    for (int from = chunk << CHUNK_BITS; from < end; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, end - from);
      long[][] batch = values.read(from, count);
      for (int lane = 0; lane < lanes; lane++) {
        running[lane] = sumLane(batch[lane], count, from * lanes + lane, running[lane]);
      }
    }
    System.arraycopy(running, 0, bases, (chunk + 1) * lanes, lanes);
    if (chunk == size >>> CHUNK_BITS) {
      System.arraycopy(running, 0, totals, size * lanes, lanes);
    }
  }

  private long sumLane(long[] values, int count, int at, long initial) {
    long total = initial;
    for (int i = 0; i < count; i++) {
      totals[at + i * lanes] = total;
      total += values[i];
    }
    return total;
  }
}
