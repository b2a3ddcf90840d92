package io.rangefold.runtime.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The order of byte strings. */
public final class ByteStrings {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private ByteStrings() {}

  /**
   * Compares by unsigned bytes, which for UTF-8 is by code point. On strings of a few words this is
   * faster than {@link java.util.Arrays#compareUnsigned}, which takes long to get going.
   */
  public static int compare(
      byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    int common = Math.min(leftTo - leftFrom, rightTo - rightFrom);
    if (common >= Long.BYTES) {
      for (int i = 0; i < common; i += Long.BYTES) {
        // The last word may overlap the one before it, which was equal.
        int at = Math.min(i, common - Long.BYTES);
        long leftWord = (long) LONGS.get(left, leftFrom + at);
        long rightWord = (long) LONGS.get(right, rightFrom + at);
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
}
