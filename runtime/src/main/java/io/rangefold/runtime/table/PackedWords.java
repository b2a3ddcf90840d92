package io.rangefold.runtime.table;

import java.util.Arrays;

/** Words stored as their distance from the least, in the fewest of 0, 1, 2, 4 or 8 bytes. */
abstract sealed class PackedWords permits PackedWords.Constant, PackedWords.Longs, NarrowWords {
  /** Writes the words {@code [from, from + count)} to the start of {@code target}. */
  abstract void decode(int from, int count, long[] target);

  /** Writes the words {@code from + rows[i]}, for {@code i < count}, to the start of the target. */
  abstract void gather(int from, int[] rows, int count, long[] target);

  abstract long bytes();

  /** Copies {@code words[0, count)}. One outside {@code [min, max]} is read back as any value. */
  static PackedWords pack(long[] words, int count, long min, long max) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(max - min);
    if (bits == 0) {
      return new Constant(min);
    }
    return bits <= Integer.SIZE ? new NarrowWords(words, count, min, max) : new Longs(words, count);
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
  }

  static final class Longs extends PackedWords {
    private final long[] values;

    Longs(long[] words, int count) {
      values = Arrays.copyOf(words, count);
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
  }
}
