package io.rangefold.runtime.column;

import static io.rangefold.runtime.column.LittleEndian.getLong;
import static io.rangefold.runtime.column.LittleEndian.putLong;

/**
 * Compares and copies byte strings a word at a time. For the short strings that columns hold, this
 * is several times as fast as {@code Arrays} and {@code System.arraycopy}.
 */
public final class ByteStrings {
  private static final int SHORT = 2 * Long.BYTES;

  private ByteStrings() {}

  /** Compares by unsigned bytes, which for UTF-8 is by code point. */
  public static int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    int common = Math.min(leftTo - leftFrom, rightTo - rightFrom);
    if (common >= Long.BYTES) {
      for (int i = 0; i < common; i += Long.BYTES) {
        // The last word may overlap the one before it, which was equal.
        int at = Math.min(i, common - Long.BYTES);
        long leftWord = Long.reverseBytes(getLong(left, leftFrom + at));
        long rightWord = Long.reverseBytes(getLong(right, rightFrom + at));
        if (leftWord != rightWord) {
          return leftWord + Long.MIN_VALUE < rightWord + Long.MIN_VALUE ? -1 : 1;
        }
      }
    } else {
      for (int i = 0; i < common; i++) {
        if (left[leftFrom + i] != right[rightFrom + i]) {
          return Byte.compareUnsigned(left[leftFrom + i], right[rightFrom + i]);
        }
      }
    }
    return (leftTo - leftFrom) - (rightTo - rightFrom);
  }

  /** The at most eight bytes {@code [from, to)} as a little-endian word. */
  public static long word(byte[] bytes, int from, int to) {
    if (from < to && from <= bytes.length - Long.BYTES) {
      return getLong(bytes, from) & (-1L >>> (Long.SIZE - Byte.SIZE * (to - from)));
    }
    long word = 0;
    for (int i = to - 1; i >= from; i--) {
      word = word << Byte.SIZE | Byte.toUnsignedLong(bytes[i]);
    }
    return word;
  }

  public static boolean same(byte[] left, int leftFrom, byte[] right, int rightFrom, int length) {
    int done = 0;
    for (; length - done > Long.BYTES; done += Long.BYTES) {
      if (getLong(left, leftFrom + done) != getLong(right, rightFrom + done)) {
        return false;
      }
    }
    return word(left, leftFrom + done, leftFrom + length)
        == word(right, rightFrom + done, rightFrom + length);
  }

  /** Copies to the end of what another array holds: bytes after the copy may be overwritten. */
  public static void append(byte[] source, int from, byte[] target, int at, int length) {
    if (length <= SHORT && from <= source.length - SHORT && at <= target.length - SHORT) {
      putLong(target, at, getLong(source, from));
      putLong(target, at + Long.BYTES, getLong(source, from + Long.BYTES));
    } else {
      System.arraycopy(source, from, target, at, length);
    }
  }
}
