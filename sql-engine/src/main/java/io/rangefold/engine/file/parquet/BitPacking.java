package io.rangefold.engine.file.parquet;

import io.rangefold.runtime.column.LittleEndian;
import io.rangefold.runtime.value.Text;

/** Unsigned numbers of a fixed number of bits, packed from the lowest bit of each byte up. */
final class BitPacking {
  /** So many values always fill whole bytes. */
  static final int GROUP = 8;

  /** A value of up to so many bits lies within one word, at whichever bit it starts. */
  private static final int MAX_NARROW_BITS = Long.SIZE - 7;

  private BitPacking() {}

  /** The bits that numbers up to a greatest one need. */
  static int widthOf(int greatest) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(greatest);
  }

  /** Unpacks values that start at a bit of the array, which must have 16 bytes to spare. */
  static void unpack(byte[] bytes, long firstBit, int width, long[] words, int at, int count) {
    int done = 0;
    if (width <= Short.SIZE) {
      while (done < count && ((firstBit + (long) done * width) & 7) != 0) {
        done++;
      }
      unpackEach(bytes, firstBit, width, words, at, done);
      int groups = (count - done) / GROUP;
      int start = (int) ((firstBit + (long) done * width) >>> 3);
      unpackGroups(bytes, start, width, words, at + done, groups);
      done += groups * GROUP;
    }
    unpackEach(bytes, firstBit + (long) done * width, width, words, at + done, count - done);
  }

  /** As {@link #unpack}, but to bytes, of which it may overwrite seven after the values. */
  static void unpackBytes(
      byte[] bytes, long firstBit, int width, byte[] target, int at, int count) {
    long fours = (1L << (4 * width)) - 1;
    long pairs = ((1L << (2 * width)) - 1) * 0x0000_0001_0000_0001L;
    long singles = ((1L << width) - 1) * 0x0001_0001_0001_0001L;
    int from = (int) (firstBit >>> 3);
    for (int done = 0; done < count; done += GROUP, from += width) {
      long group = LittleEndian.getLong(bytes, from) >>> (firstBit & 7);
      group = (group & fours) | (((group >>> (4 * width)) & fours) << Integer.SIZE);
      group = (group & pairs) | (((group >>> (2 * width)) & pairs) << Short.SIZE);
      group = (group & singles) | (((group >>> width) & singles) << Byte.SIZE);
      LittleEndian.putLong(target, at + done, group);
    }
  }

  /**
   * Unpacks the values numbered {@code rows[from, to)}, of at most 32 bits, to {@code words[from,
   * to)}.
   */
  static void pick(
      byte[] bytes, long firstBit, int width, int[] rows, int from, int to, long[] words) {
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++) {
      long bit = firstBit + (long) rows[i] * width;
      words[i] = (LittleEndian.getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
    }
  }

  /** Appends values of at most 32 bits, and then zeros up to a whole group. */
  static void pack(int[] values, int from, int to, int width, Text out) {
    int groups = (to - from + GROUP - 1) / GROUP;
    int at = out.extend((long) groups * width);
    byte[] bytes = out.bytes();
    long pending = 0;
    int bits = 0;
    for (int i = from; i < from + groups * GROUP; i++) {
      pending |= (long) (i < to ? values[i] : 0) << bits;
      bits += width;
      LittleEndian.putLong(bytes, at, pending);
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  /**
   * Repacks, in place, values of at most 8 bits that are packed from the highest bit of each byte
   * down. A group fills whole bytes, and so is converted on its own.
   */
  static void reverse(byte[] bytes, int from, int width, int count) {
    int end = from + (int) (((long) count * width + 7) / Byte.SIZE);
    for (int at = from; at < end; at += width) {
      long stored = Long.reverseBytes(LittleEndian.getLong(bytes, at));
      long packed = 0;
      for (int i = 0; i < GROUP; i++) {
        packed |= stored << (i * width) >>> (Long.SIZE - width) << (i * width);
      }
      for (int i = 0; i < width && at + i < end; i++) {
        bytes[at + i] = (byte) (packed >>> (Byte.SIZE * i));
      }
    }
  }

  /** Takes four values of up to 16 bits from each word that it loads. */
  private static void unpackGroups(
      byte[] bytes, int start, int width, long[] words, int at, int groups) {
    long mask = (1L << width) - 1;
    int halfBytes = width >>> 1;
    int halfShift = (width & 1) << 2;
    for (int group = 0; group < groups; group++) {
      long first = LittleEndian.getLong(bytes, start + group * width);
      long second = LittleEndian.getLong(bytes, start + group * width + halfBytes) >>> halfShift;
      int row = at + group * GROUP;
      words[row] = first & mask;
      words[row + 1] = (first >>>= width) & mask;
      words[row + 2] = (first >>>= width) & mask;
      words[row + 3] = (first >>> width) & mask;
      words[row + 4] = second & mask;
      words[row + 5] = (second >>>= width) & mask;
      words[row + 6] = (second >>>= width) & mask;
      words[row + 7] = (second >>> width) & mask;
    }
  }

  private static void unpackEach(
      byte[] bytes, long firstBit, int width, long[] words, int at, int count) {
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    long bit = firstBit;
    for (int i = 0; i < count; i++, bit += width) {
      int index = (int) (bit >>> 3);
      int shift = (int) bit & 7;
      long value = LittleEndian.getLong(bytes, index) >>> shift;
      if (width > MAX_NARROW_BITS && shift > 0) {
        value |= (long) bytes[index + Long.BYTES] << (Long.SIZE - shift);
      }
      words[at + i] = value & mask;
    }
  }
}
