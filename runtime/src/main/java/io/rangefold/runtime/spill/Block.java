package io.rangefold.runtime.spill;

import io.rangefold.runtime.column.Batch;

/** Consecutive rows of a store, in memory or on disk. */
sealed interface Block {
  /** What a block costs in memory besides its values. */
  int OVERHEAD_BYTES = 96;

  /** The place of the block in its source's order. */
  long position();

  int rows();

  /** The bytes of copies of the strings of the first so many rows. Exact only for all rows. */
  long textBytes(int count);

  /** A batch as it came, which shares its dictionaries. */
  record Held(long position, Batch batch) implements Block {
    @Override
    public int rows() {
      return batch.rows();
    }

    @Override
    public long textBytes(int count) {
      return batch.textBytes(0, count);
    }
  }

  /** Rows with their own copies of their strings. */
  sealed interface Encoded extends Block {
    long textBytes();

    @Override
    default long textBytes(int count) {
      return textBytes() * count / rows();
    }
  }

  /** Encoded, and still in memory. */
  @SuppressWarnings("ArrayRecordComponent") // The bytes are never changed, and are not copied.
  record Packed(long position, int rows, long textBytes, byte[] bytes) implements Encoded {}

  record Written(long position, int rows, long textBytes, long offset, int length)
      implements Encoded {}
}
