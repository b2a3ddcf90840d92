package io.rangefold.runtime.type;

/**
 * Comparisons that give all ones or 0, for loops in which a branch would be mispredicted. Java 17
 * compiles {@code Math.max} of longs, and many conditional expressions, to branches.
 */
public final class Masks {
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

  /** The set bit that has so many below it. */
  public static int select(long word, int count) {
    int position = 0;
    for (int step = Long.SIZE / 2; step > 0; step >>>= 1) {
      int below = Long.bitCount(word & ~(-1L << (position + step)));
      position += step & ~((count - below) >> 31);
    }
    return position;
  }
}
