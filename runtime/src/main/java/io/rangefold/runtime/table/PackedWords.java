package io.rangefold.runtime.table;

import java.util.Arrays;

/**
 * Words stored as their distance from a base, in the fewest of 0, 1, 2, 4 or 8 bytes that hold
 * their range. Each width has loops of its own, so that a batch costs one virtual call.
 */
abstract sealed class PackedWords {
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
    } else if (bits <= Byte.SIZE) {
      return new Bytes(words, count, min - Byte.MIN_VALUE);
    } else if (bits <= Short.SIZE) {
      return new Shorts(words, count, min - Short.MIN_VALUE);
    } else if (bits <= Integer.SIZE) {
      return new Ints(words, count, min - Integer.MIN_VALUE);
    }
    return new Longs(words, count);
  }

  private static final class Constant extends PackedWords {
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

  private static final class Bytes extends PackedWords {
    private final byte[] values;
    private final long base;

    Bytes(long[] words, int count, long base) {
      this.base = base;
      values = new byte[count];
      for (int i = 0; i < count; i++) {
        values[i] = (byte) (words[i] - base);
      }
    }

    @Override
    void decode(int from, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + i];
      }
    }

    @Override
    void gather(int from, int[] rows, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + rows[i]];
      }
    }

    @Override
    long bytes() {
      return values.length;
    }
  }

  private static final class Shorts extends PackedWords {
    private final short[] values;
    private final long base;

    Shorts(long[] words, int count, long base) {
      this.base = base;
      values = new short[count];
      for (int i = 0; i < count; i++) {
        values[i] = (short) (words[i] - base);
      }
    }

    @Override
    void decode(int from, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + i];
      }
    }

    @Override
    void gather(int from, int[] rows, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + rows[i]];
      }
    }

    @Override
    long bytes() {
      return (long) Short.BYTES * values.length;
    }
  }

  private static final class Ints extends PackedWords {
    private final int[] values;
    private final long base;

    Ints(long[] words, int count, long base) {
      this.base = base;
      values = new int[count];
      for (int i = 0; i < count; i++) {
        values[i] = (int) (words[i] - base);
      }
    }

    @Override
    void decode(int from, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + i];
      }
    }

    @Override
    void gather(int from, int[] rows, int count, long[] target) {
      for (int i = 0; i < count; i++) {
        target[i] = base + values[from + rows[i]];
      }
    }

    @Override
    long bytes() {
      return (long) Integer.BYTES * values.length;
    }
  }

  private static final class Longs extends PackedWords {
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
