package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuffer;
import io.rangefold.runtime.key.HyperLogLog;
import java.util.List;

/** Estimates the number of different values in a column, from a sketch of each chunk. */
final class DistinctValues {
  private static final int SAMPLED_CHUNKS = 32;

  private DistinctValues() {}

  static HyperLogLog sketch(Segment segment, int rows) {
    HyperLogLog sketch = new HyperLogLog();
    ColumnBuffer buffer = new ColumnBuffer();
    long[] hashes = new long[Batch.MAX_ROWS];
    for (int from = 0; from < rows; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows - from);
      Column values = segment.read(from, count, buffer);
      sketch.add(
          (segment.dictionary() == null ? values : Fingerprinter.hashed(values, count, hashes))
              .words(),
          count);
    }
    return sketch;
  }

  /**
   * Of many chunks only some are read, and the count is taken to go on growing as it did among
   * them.
   */
  static double estimate(List<Chunk> chunks, int column) {
    int sampled = Math.min(SAMPLED_CHUNKS, chunks.size());
    HyperLogLog all = new HyperLogLog();
    HyperLogLog half = new HyperLogLog();
    for (int i = 0; i < sampled; i++) {
      HyperLogLog own = chunks.get((int) ((long) chunks.size() * i / sampled)).sketch(column);
      all.merge(own);
      if (i % 2 == 0) {
        half.merge(own);
      }
    }
    if (sampled == chunks.size()) {
      return all.estimate();
    }
    double growth = Math.log(Math.min(2, all.estimate() / half.estimate())) / Math.log(2);
    return all.estimate() * Math.pow((double) chunks.size() / sampled, growth);
  }
}
