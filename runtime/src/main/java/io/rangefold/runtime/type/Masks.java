package io.rangefold.runtime.type;

/**
 * Comparisons that give all ones or 0, for loops in which a branch would be mispredicted. Java 17
 * compiles {@code Math.max} of longs, and many conditional expressions, to branches.
 */
public final class Masks {
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = LOW_BITS << 7;
  private static final byte[] SELECT_IN_BYTE = selectInByte();

  private Masks() {}

  /** The JIT makes no branch of a choice between 1 and 0. */
  public static long of(boolean flag) {
    return -(flag ? 1 : 0);
  }

  public static long less(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >> 63;
  }

  public static long lessUnsigned(long left, long right) {
    return ((~left & right) | (~(left ^ right) & (left - right))) >> 63;
  }

  /** {@code ifSet} where the mask is all ones, and else {@code ifClear}. */
  public static long choose(long mask, long ifSet, long ifClear) {
    return ifClear ^ ((ifSet ^ ifClear) & mask);
  }

  /**
   * The set bit that has so many below it, which must exist. All eight bytes are counted at once,
   * and a table gives the place in the one that holds the bit.
   */
  public static int select(long word, int count) {
    long pairs = word - (word >>> 1 & 0x5555555555555555L);
    long nibbles = (pairs & 0x3333333333333333L) + (pairs >>> 2 & 0x3333333333333333L);
    long upToByte = ((nibbles + (nibbles >>> 4)) & 0x0F0F0F0F0F0F0F0FL) * LOW_BITS;
    int shift = Byte.SIZE * Long.bitCount(((count * LOW_BITS | HIGH_BITS) - upToByte) & HIGH_BITS);
    int left = count - (int) (upToByte << Byte.SIZE >>> shift & 0xFF);
    return shift + SELECT_IN_BYTE[(int) (word >>> shift & 0xFF) * Byte.SIZE + left];
  }

  private static byte[] selectInByte() {
    byte[] places = new byte[256 * Byte.SIZE];
    for (int value = 0; value < 256; value++) {
      for (int rest = value, next = value * Byte.SIZE; rest != 0; rest &= rest - 1) {
        places[next++] = (byte) Integer.numberOfTrailingZeros(rest);
      }
    }
    return places;
  }
}
