package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;

/** Cuts each value of a column, without loss, into integers that can be summed apart. */
interface Limbs {
  Column ZEROS = Column.ofWords(new long[Batch.MAX_ROWS], null);

  /** For a count, which has no sum. */
  Limbs NONE =
      new Limbs() {
        @Override
        public int count() {
          return 0;
        }

        @Override
        public int bits() {
          return 0;
        }

        @Override
        public void split(int from, int count, long[][] limbs) {}

        @Override
        public Column[] states(Column counts, long[][] sums, int count, BatchBuffer buffer) {
          return new Column[] {counts};
        }
      };

  int count();

  /** The bits in the magnitude of the largest value. */
  int bits();

  /**
   * Writes limb {@code j} of row {@code from + i} to {@code limbs[j][i]}, least significant first.
   */
  void split(int from, int count, long[][] limbs);

  /** The aggregate's states, from the counts and the sums of each limb. */
  Column[] states(Column counts, long[][] sums, int count, BatchBuffer buffer);
}
