package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;

/** Consecutive rows of a store, in memory or on disk. */
sealed interface Block {
  /** What a block costs in memory besides its values. */
  int OVERHEAD_BYTES = 96;

  /** The place of the block in its source's order. */
  long position();

  int rows();

  /** The size of the dictionaries that reading the block brings into memory. */
  long textBytes();

  record Held(long position, Batch batch, long textBytes) implements Block {
    @Override
    public int rows() {
      return batch.rows();
    }
  }

  /** Encoded, and still in memory. */
  @SuppressWarnings("ArrayRecordComponent") // The bytes are never changed, and are not copied.
  record Packed(long position, int rows, long textBytes, byte[] bytes) implements Block {}

  record Written(long position, int rows, long textBytes, long offset, int length)
      implements Block {}
}
