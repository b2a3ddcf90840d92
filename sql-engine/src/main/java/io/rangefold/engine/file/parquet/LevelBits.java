package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.LittleEndian;

/**
 * Compares levels, which are unsigned bytes, eight at a time. Their array must go on for {@link
 * #PADDING} bytes after them.
 */
final class LevelBits {
  static final int PADDING = Long.SIZE;

  private static final long ONES = 0x0101010101010101L;
  private static final long SIGNS = ONES << 7;

  /** Multiplying by it brings the lowest bit of each byte into the highest byte. */
  private static final long GATHER = 0x0102040810204080L;

  private static final int HIGHEST_BYTE = Long.SIZE - Byte.SIZE;

  private LevelBits() {}

  /** A bit for each of the 64 levels from a place on, set if the level is at least a bound. */
  static long atLeast(int bound, byte[] levels, int from) {
    long bits = 0;
    for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
      bits |= ((compare(bound, levels, from + at) * GATHER) >>> HIGHEST_BYTE) << at;
    }
    return bits;
  }

  /** The bits of the first so many of 64 levels, which are at least one. */
  static long first(int count) {
    return -1L >>> Math.max(0, Long.SIZE - count);
  }

  /** How many of the levels {@code [from, to)} are at least a bound. */
  static int count(int bound, byte[] levels, int from, int to) {
    long count = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      count += (compare(bound, levels, at) * ONES) >>> HIGHEST_BYTE;
    }
    long rest = compare(bound, levels, at) & ((1L << (Byte.SIZE * (to - at))) - 1);
    return (int) (count + ((rest * ONES) >>> HIGHEST_BYTE));
  }

  /** Each of eight levels as 1 if it is at least a bound below 256, and otherwise as 0. */
  private static long compare(int bound, byte[] levels, int at) {
    long word = LittleEndian.getLong(levels, at);
    long lowBitsReach = (word | SIGNS) - (bound & 0x7F) * ONES;
    return ((bound < 0x80 ? lowBitsReach | word : lowBitsReach & word) >>> 7) & ONES;
  }
}
