package io.rangefold.runtime.window;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.Spread;

/**
 * Finds the k-th least of the numbers in some ranges of an array in O(log n), after O(n log n) work
 * and in n log n bits.
 *
 * <p>Each level marks one bit of every number, from the highest down, and then moves the numbers
 * without that bit to the front. A range stays a range on either side.
 */
final class WaveletMatrix {
  private final Marks[] levels;
  private final int[] zeros;

  /** Takes the numbers {@code [0, count)} in any order, and uses their array as scratch space. */
  WaveletMatrix(Query query, int[] numbers, int count, Reservation memory) {
    levels = new Marks[Spread.bitsOf(count - 1)];
    zeros = new int[levels.length];
    int[][] buffers = {numbers, memory.ints(count)};
    for (int level = 0; level < levels.length; level++) {
      int[] source = buffers[level % 2];
      int[] target = buffers[1 - level % 2];
      int shift = levels.length - 1 - level;
      Marks ones =
          Marks.of(
              query,
              count,
              memory,
              (from, to, marks) -> {
                for (int i = from; i < to; i++) {
                  marks.set(i, source[i] >>> shift & 1);
                }
              });
      int split = count - ones.countBefore(count);
      query.parallelRanges(count, (from, to) -> move(source, from, to, ones, split, target));
      levels[level] = ones;
      zeros[level] = split;
    }
  }

  /**
   * The number that has so many less than it in the ranges.
   *
   * @param ranges starts and ends in turn, which are overwritten
   */
  int select(int[] ranges, int index) {
    int number = 0;
    int left = index;
    for (int level = 0; level < levels.length; level++) {
      Marks ones = levels[level];
      int low = 0;
      for (int i = 0; i < ranges.length; i += 2) {
        low += ranges[i + 1] - ranges[i];
        low -= ones.countBefore(ranges[i + 1]) - ones.countBefore(ranges[i]);
      }
      int high = (low - 1 - left) >> 31;
      for (int i = 0; i < ranges.length; i++) {
        int before = ones.countBefore(ranges[i]);
        ranges[i] = (high & (zeros[level] + before)) | (~high & (ranges[i] - before));
      }
      left -= low & high;
      number = 2 * number - high;
    }
    return number;
  }

  private static void move(int[] source, int from, int to, Marks ones, int split, int[] target) {
    int nextOne = split + ones.countBefore(from);
    int nextZero = from - ones.countBefore(from);
    for (int i = from; i < to; i++) {
      int bit = ones.bit(i);
      target[nextZero + ((nextOne - nextZero) & -bit)] = source[i];
      nextOne += bit;
      nextZero += 1 - bit;
    }
  }
}
