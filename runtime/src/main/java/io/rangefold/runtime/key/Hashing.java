package io.rangefold.runtime.key;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.Dictionary;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hashes of words and of byte strings, and the equality of strings. */
final class Hashing {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final long SCATTER = 0xD6E8FEB86659FD93L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Hashing() {}

  /** A permutation whose high bits depend on every bit of the word. */
  static long spread(long word) {
    long product = word * GOLDEN;
    return (product ^ (product >>> 32)) * SCATTER;
  }

  /** Hashes rows of one-word columns. A NULL hashes as 0 does. */
  static void rows(Column[] columns, long seed, int count, long[] hashes) {
    Arrays.fill(hashes, 0, count, seed);
    for (Column column : columns) {
      long[] words = column.words();
      for (int i = 0; i < count; i++) {
        hashes[i] = absorb(hashes[i], words[i]);
      }
    }
  }

  static long string(Dictionary dictionary, int code) {
    byte[] bytes = dictionary.bytes();
    int from = dictionary.start(code);
    int to = dictionary.end(code);
    long hash = (to - from) * SCATTER;
    for (; to - from > Long.BYTES; from += Long.BYTES) {
      hash = absorb(hash, (long) LONGS.get(bytes, from));
    }
    return absorb(hash, shortString(bytes, from, to));
  }

  /**
   * For the short strings that keys are, this is several times as fast as {@link Arrays#equals}.
   */
  static boolean same(Dictionary left, int leftCode, Dictionary right, int rightCode) {
    int from = left.start(leftCode);
    int to = left.end(leftCode);
    int shift = right.start(rightCode) - from;
    if (right.end(rightCode) != to + shift) {
      return false;
    }
    byte[] leftBytes = left.bytes();
    byte[] rightBytes = right.bytes();
    for (; to - from > Long.BYTES; from += Long.BYTES) {
      if ((long) LONGS.get(leftBytes, from) != (long) LONGS.get(rightBytes, from + shift)) {
        return false;
      }
    }
    return shortString(leftBytes, from, to) == shortString(rightBytes, from + shift, to + shift);
  }

  /** The at most eight bytes {@code [from, to)} as one word. */
  private static long shortString(byte[] bytes, int from, int to) {
    if (from < to && from <= bytes.length - Long.BYTES) {
      return (long) LONGS.get(bytes, from) & (-1L >>> (Long.SIZE - Byte.SIZE * (to - from)));
    }
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
    }
    return word;
  }

  private static long absorb(long hash, long word) {
    long spread = spread(hash ^ word);
    return spread ^ (spread >>> 29);
  }
}
