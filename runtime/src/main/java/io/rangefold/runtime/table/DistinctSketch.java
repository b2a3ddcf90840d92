package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ColumnBuffer;
import java.util.List;

/** Estimates the number of different words to within about 5%: a HyperLogLog of 512 registers. */
final class DistinctSketch {
  private static final int INDEX_BITS = 9;
  private static final int REGISTERS = 1 << INDEX_BITS;
  private static final double BIAS = 0.7213 / (1 + 1.079 / REGISTERS);
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private static final int SAMPLED_CHUNKS = 32;

  private final byte[] ranks = new byte[REGISTERS];

  static DistinctSketch of(Segment segment, int rows) {
    DistinctSketch sketch = new DistinctSketch();
    ColumnBuffer buffer = new ColumnBuffer();
    for (int from = 0; from < rows; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rows - from);
      sketch.add(segment.read(from, count, buffer).words(), count);
    }
    return sketch;
  }

  /**
   * Of many chunks only some are read, and the count is taken to go on growing as it did among
   * them.
   */
  static double estimate(List<Chunk> chunks, int column) {
    int sampled = Math.min(SAMPLED_CHUNKS, chunks.size());
    DistinctSketch all = new DistinctSketch();
    DistinctSketch half = new DistinctSketch();
    for (int i = 0; i < sampled; i++) {
      DistinctSketch own = chunks.get((int) ((long) chunks.size() * i / sampled)).sketch(column);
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

  private void merge(DistinctSketch other) {
    for (int i = 0; i < REGISTERS; i++) {
      ranks[i] = (byte) Math.max(ranks[i], other.ranks[i]);
    }
  }

  private double estimate() {
    double sum = 0;
    int empty = 0;
    for (byte rank : ranks) {
      sum += Math.scalb(1.0, -rank);
      empty += rank == 0 ? 1 : 0;
    }
    double harmonic = BIAS * REGISTERS * REGISTERS / sum;
    return harmonic <= 2.5 * REGISTERS && empty > 0
        ? REGISTERS * Math.log((double) REGISTERS / empty)
        : harmonic;
  }

  private void add(long[] words, int count) {
    for (int i = 0; i < count; i++) {
      long hash = (words[i] ^ (words[i] >>> 32)) * GOLDEN_RATIO;
      hash = (hash ^ (hash >>> 29)) * GOLDEN_RATIO;
      int register = (int) (hash >>> -INDEX_BITS);
      int rank = Long.numberOfLeadingZeros(hash << INDEX_BITS) + 1;
      if (rank > ranks[register]) {
        ranks[register] = (byte) rank;
      }
    }
  }
}
