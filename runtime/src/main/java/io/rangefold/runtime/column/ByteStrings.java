package io.rangefold.runtime.column;

import static io.rangefold.runtime.column.LittleEndian.getLong;
import static io.rangefold.runtime.column.LittleEndian.putLong;

import io.rangefold.runtime.type.Masks;

/**
 * Compares and copies byte strings a word at a time. For the short strings that columns hold, this
 * is several times as fast as {@code Arrays} and {@code System.arraycopy}.
 */
public final class ByteStrings {
  /** The bytes of a string that an {@linkplain #orderWord order word} holds. */
  public static final int ORDER_BYTES = Long.BYTES - 1;

  private static final int MORE_FOLLOW = ORDER_BYTES + 2;
  private static final int SHORT = 2 * Long.BYTES;

  private ByteStrings() {}

  /** Compares by unsigned bytes, which for UTF-8 is by code point. */
  public static int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    int common = Math.min(leftTo - leftFrom, rightTo - rightFrom);
    int first = Math.min(common, Long.BYTES);
    long leftWord = word(left, leftFrom, leftFrom + first);
    long rightWord = word(right, rightFrom, rightFrom + first);
    for (int done = first; leftWord == rightWord && done < common; ) {
      // The last word may overlap the one before it, which was equal.
      done = Math.min(done + Long.BYTES, common);
      leftWord = getLong(left, leftFrom + done - Long.BYTES);
      rightWord = getLong(right, rightFrom + done - Long.BYTES);
    }
    return leftWord == rightWord
        ? (leftTo - leftFrom) - (rightTo - rightFrom)
        : (int) Masks.lessUnsigned(Long.reverseBytes(leftWord), Long.reverseBytes(rightWord)) | 1;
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

  /**
   * The first seven bytes of a string, padded with zeros, above a byte that tells how many there
   * were. Where two such words differ, their unsigned order is the strings'. None is 0 or -1.
   */
  public static long orderWord(byte[] bytes, int from, int to) {
    int taken = Math.min(to - from, ORDER_BYTES);
    return Long.reverseBytes(word(bytes, from, from + taken))
        | Math.min(to - from + 1, MORE_FOLLOW);
  }

  /** Whether a string goes on beyond its order word. */
  public static boolean continues(long orderWord) {
    return (byte) orderWord == MORE_FOLLOW;
  }

  /** Writes the bytes of an order word, given room for eight, and returns their number. */
  public static int putOrderWord(byte[] target, int at, long orderWord) {
    putLong(target, at, Long.reverseBytes(orderWord));
    return Math.min((byte) orderWord - 1, ORDER_BYTES);
  }

  public static boolean same(byte[] left, int leftFrom, byte[] right, int rightFrom, int length) {
    if (length <= Long.BYTES) {
      return word(left, leftFrom, leftFrom + length) == word(right, rightFrom, rightFrom + length);
    }
    int last = length - Long.BYTES;
    for (int done = 0; done < last; done += Long.BYTES) {
      if (getLong(left, leftFrom + done) != getLong(right, rightFrom + done)) {
        return false;
      }
    }
    return getLong(left, leftFrom + last) == getLong(right, rightFrom + last);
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
