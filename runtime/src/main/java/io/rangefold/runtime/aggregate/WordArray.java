package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;

/**
 * Slots of a few words each, side by side in one array so that a slot costs one cache miss. An
 * empty slot is all zeros.
 */
class WordArray {
  private static final int MAX_WORDS = Integer.MAX_VALUE - 16;

  private final int width;
  private final Reservation memory;
  private long[] words = {};
  private int reserved;

  @SuppressWarnings("UnusedVariable") // Storing the sum keeps the JIT from dropping the reads.
  private long prefetched;

  WordArray(int width, Reservation memory) {
    this.width = width;
    this.memory = memory;
  }

  final int width() {
    return width;
  }

  final long[] words() {
    return words;
  }

  final int reserved() {
    return reserved;
  }

  public void reserve(int slots) {
    if (slots <= reserved) {
      return;
    }
    long needed = (long) slots * width;
    if (needed > MAX_WORDS) {
      throw new RangefoldException(
          ErrorCode.LIMIT_EXCEEDED,
          "An aggregate has over " + MAX_WORDS / width + " partial results in one table");
    }
    if (needed > words.length) {
      long[] grown = memory.longs((int) Math.max(needed, Math.min(MAX_WORDS, 2L * words.length)));
      System.arraycopy(words, 0, grown, 0, reserved * width);
      memory.free(words);
      words = grown;
    }
    Arrays.fill(words, reserved * width, slots * width, 0);
    reserved = slots;
  }

  /**
   * Brings slots into the cache, if they are too many to stay there. Many more misses overlap in
   * this loop than in one that does work.
   */
  public final void prefetch(int[] slots, int count) {
    if (reserved > memory.threshold(Threshold.CACHED_STATE_WORDS) / width) {
      prefetched = sumOfFirstWords(slots, count);
    }
  }

  private long sumOfFirstWords(int[] slots, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += words[slots[i] * width];
    }
    return sum;
  }

  /** Writes one word of each of the slots {@code [from, from + count)}, and returns the target. */
  final long[] read(int offset, int from, int count, long[] target) {
    for (int i = 0, at = from * width + offset; i < count; i++, at += width) {
      target[i] = words[at];
    }
    return target;
  }

  public void clear(int from, int to) {
    Arrays.fill(words, from * width, to * width, 0);
  }
}
