package io.rangefold.runtime.table;

import io.rangefold.runtime.memory.Ledger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Words stored as their distance from the least, in the fewest of 0, 1, 2, 4 or 8 bytes. */
abstract sealed class PackedWords
    permits PackedWords.Constant, PackedWords.Longs, NarrowWords, OverlaidWords {
  /** Writes the words {@code [from, from + count)} to the start of {@code target}. */
  abstract void decode(int from, int count, long[] target);

  /** Writes the words {@code from + rows[i]}, for {@code i < count}, to the start of the target. */
  abstract void gather(int from, int[] rows, int count, long[] target);

  abstract long bytes();

  void list(Ledger.Census census) {
    census.count(this, bytes());
  }

  /**
   * A copy with {@code words[i]} in place of word {@code rows[i]}, or null if the packing cannot
   * hold the range that they have. One outside that range is read back as any value.
   *
   * @param mostOverlaid the most changed words that may be kept beside the others, to spare a copy
   */
  abstract @Nullable PackedWords with(
      int[] rows, long[] words, int count, long lower, long upper, int mostOverlaid);

  /** A copy of {@code length} words without those at some places, which ascend. */
  abstract PackedWords without(int length, int[] rows, int count);

  /** Copies an array of so many elements for each row, leaving out some rows, which ascend. */
  static <T> T copyWithout(T source, int width, int length, int[] rows, int count, T target) {
    int from = 0;
    for (int i = 0; i <= count; i++) {
      int end = i < count ? rows[i] : length;
      System.arraycopy(source, width * from, target, width * (from - i), width * (end - from));
      from = end + 1;
    }
    return target;
  }

  /** Copies {@code words[0, count)}. One outside {@code [min, max]} is read back as any value. */
  static PackedWords pack(long[] words, int count, long min, long max) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    if (bits == 0) {
      return new Constant(min);
    }
    return bits <= Integer.SIZE
        ? new NarrowWords(words, count, min, max)
        : new Longs(Arrays.copyOf(words, count));
  }

  static final class Constant extends PackedWords {
    private final long value;

    Constant(long value) {
      this.value = value;
    }

    @Override
    void decode(int from, int count, long[] target) {
      Arrays.fill(target, 0, count, value);
    }

    @Override
    void gather(int from, int[] rows, int count, long[] target) {
      decode(from, count, target);
    }

    @Override
    long bytes() {
      return Long.BYTES;
    }

    @Override
    @Nullable PackedWords with(
        int[] rows, long[] words, int count, long lower, long upper, int mostOverlaid) {
      return null;
    }

    @Override
    PackedWords without(int length, int[] rows, int count) {
      return new Constant(value);
    }
  }

  static final class Longs extends PackedWords {
    private final long[] values;

    private Longs(long[] values) {
      this.values = values;
    }

    @Override
    void decode(int from, int count, long[] target) {
      System.arraycopy(values, from, target, 0, count);
    }

    @Override
    void gather(int from, int[] rows, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = values[from + rows[i]];
      }
    }

    @Override
    long bytes() {
      return (long) Long.BYTES * values.length;
    }

    @Override
    PackedWords with(
        int[] rows, long[] words, int count, long lower, long upper, int mostOverlaid) {
      return count <= mostOverlaid
          ? OverlaidWords.of(this, rows, words, count)
          : copyWith(rows, words, count);
    }

    int length() {
      return values.length;
    }

    Longs copyWith(int[] rows, long[] words, int count) {
      long[] copy = values.clone();
      for (int i = 0; i < count; i++) {
        copy[rows[i]] = words[i];
      }
      return new Longs(copy);
    }

    @Override
    PackedWords without(int length, int[] rows, int count) {
      return new Longs(copyWithout(values, 1, length, rows, count, new long[length - count]));
    }

    /**
     * As {@link NarrowWords#markOutside}, but may miss words next to the bounds, and the last few.
     *
     * @param floating whether the words are doubles, of which none is NaN, and the bounds their
     *     keys
     */
    void markOutside(int from, int count, long lower, long upper, boolean floating, long[] mask) {
      // A negative double's key is one more than its flipped bits. Halves subtract without
      // overflow.
      long flipped = floating ? Long.MAX_VALUE : 0;
      long first = Math.max(lower >> 1, (Long.MIN_VALUE >> 1) + 1) - 1;
      long last = upper >> 1;
      for (int row = 0; row + Byte.SIZE <= count; row += Byte.SIZE) {
        long found = 0;
        for (int i = 0; i < Byte.SIZE; i++) {
          long word = values[from + row + i];
          long half = (word ^ (word >> 63 & flipped)) >> 1;
          found |= ((half - first | last - half) >>> 63) << i;
        }
        mask[row >>> 6] |= found << row;
      }
    }
  }
}
