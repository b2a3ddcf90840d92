package io.rangefold.runtime.arrow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.ColumnBuffer;
import org.jspecify.annotations.Nullable;

/** One thread's reader of validity bitmaps. */
final class Validity {
  private final byte[] bits = new byte[Batch.MAX_ROWS / Byte.SIZE + 1];
  private final ColumnBuffer output = new ColumnBuffer();

  /**
   * Which of at most a batch of rows are NULL or hidden, or null if none is. Valid until the next
   * call.
   */
  boolean @Nullable [] nulls(ArrowArray array, int from, int count, boolean @Nullable [] hidden) {
    boolean[] own = nulls(array, from, count);
    for (int i = 0; own != null && hidden != null && i < count; i++) {
      own[i] |= hidden[i];
    }
    return own == null ? hidden : own;
  }

  private boolean @Nullable [] nulls(ArrowArray array, int from, int count) {
    ArrowArray.Buffer validity = array.buffers().get(0);
    if (validity.size() == 0) {
      return null;
    }
    int shift = from & 7;
    int last = (shift + count - 1) >>> 3;
    validity.copy(from >>> 3, bits, 0, last + 1);
    bits[0] |= (byte) ((1 << shift) - 1);
    bits[last] |= (byte) (0xFE << ((shift + count - 1) & 7));
    int all = -1;
    for (int i = 0; i <= last; i++) {
      all &= bits[i];
    }
    if (all == -1) {
      return null;
    }
    boolean[] nulls = output.nulls();
    for (int i = 0; i < count; i++) {
      nulls[i] = bit(bits, shift + i) == 0;
    }
    return nulls;
  }

  static int bit(byte[] bits, int index) {
    return bits[index >>> 3] >> (index & 7) & 1;
  }
}
