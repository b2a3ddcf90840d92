package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;

/**
 * A sequence of n codes of b bits, which finds the k-th least code of any range in O(b). It takes
 * O(n b) to build and two bits for each bit of a code, and knows nothing of the ranges to come.
 *
 * <p>Each level records one bit of every code, from the highest, and then moves the codes that lack
 * the bit before those that have it, keeping their order. A range therefore becomes one range among
 * the zeros and one among the ones. A selection follows the half that holds its index.
 */
final class WaveletMatrix {
  private static final int BLOCK_BITS = 5;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final int size;

  /** A block has 32 bits in its low half, and the number of ones before them in its high half. */
  private final long[][] levels;

  /** Builds the matrix of {@code codes[0, size)}, and overwrites them. */
  WaveletMatrix(Query query, int[] codes, int size, int bits, Reservation memory) {
    this.size = size;
    levels = new long[bits][];
    int[] spare = memory.ints(size);
    for (int level = 0; level < bits; level++) {
      boolean even = level % 2 == 0;
      levels[level] = memory.longs((size >>> BLOCK_BITS) + 1);
      build(query, levels[level], even ? codes : spare, bits - 1 - level, even ? spare : codes);
    }
    memory.free(spare);
    query.counters().touch((long) size * bits);
  }

  int bits() {
    return levels.length;
  }

  private void build(Query query, long[] blocks, int[] codes, int bit, int[] next) {
    int count = (size >>> BLOCK_BITS) + 1;
    query.parallelRanges(count, (from, to) -> extract(codes, bit, from, to, blocks));
    long ones = 0;
    for (int block = 0; block < count; block++) {
      long bits = blocks[block];
      blocks[block] = ones << BLOCK | bits;
      ones += Long.bitCount(bits);
    }
    if (bit > 0) {
      query.parallelRanges(size, (from, to) -> partition(blocks, codes, bit, from, to, next));
    }
  }

  private void extract(int[] codes, int bit, int from, int to, long[] blocks) {
    for (int block = from; block < to; block++) {
      int first = block << BLOCK_BITS;
      long bits = 0;
      for (int i = Math.min(size, first + BLOCK) - 1; i >= first; i--) {
        bits = bits << 1 | (codes[i] >>> bit & 1);
      }
      blocks[block] = bits;
    }
  }

  private void partition(long[] blocks, int[] codes, int bit, int from, int to, int[] next) {
    int zero = from - onesBefore(blocks, from);
    int one = zeros(blocks) + onesBefore(blocks, from);
    for (int i = from; i < to; i++) {
      int code = codes[i];
      int set = code >>> bit & 1;
      next[zero + ((one - zero) & -set)] = code;
      one += set;
      zero += 1 - set;
    }
  }

  private int zeros(long[] blocks) {
    return size - onesBefore(blocks, size);
  }

  private static int onesBefore(long[] blocks, int position) {
    long block = blocks[position >>> BLOCK_BITS];
    return (int) (block >>> BLOCK) + Integer.bitCount((int) block & ~(-1 << position));
  }

  /**
   * Makes a batch of selections, of one range each. They take each level together, so that none
   * waits for another's load.
   */
  void selectInRanges(Descent batch) {
    for (long[] blocks : levels) {
      descend(blocks, batch.starts, batch.ends, batch.indexes, batch.codes, batch.count);
    }
  }

  private void descend(
      long[] blocks, int[] starts, int[] ends, long[] indexes, int[] codes, int count) {
    int zeros = zeros(blocks);
    for (int i = 0; i < count; i++) {
      int start = starts[i];
      int end = ends[i];
      int startZeros = start - onesBefore(blocks, start);
      int endZeros = end - onesBefore(blocks, end);
      int below = endZeros - startZeros;
      int up = (below - 1 - (int) indexes[i]) >> 31;
      indexes[i] -= below & up;
      starts[i] = startZeros + ((zeros + start - 2 * startZeros) & up);
      ends[i] = endZeros + ((zeros + end - 2 * endZeros) & up);
      codes[i] = 2 * codes[i] - up;
    }
  }

  /** The same for selections among several {@linkplain RangeSets signed ranges} each. */
  void selectInSets(Query query, Descent batch) {
    for (long[] blocks : levels) {
      query.checkCancelled();
      descendSets(blocks, batch);
    }
  }

  private void descendSets(long[] blocks, Descent batch) {
    int zeros = zeros(blocks);
    int[] starts = batch.starts;
    int[] ends = batch.ends;
    for (int i = 0, first = 0; i < batch.count; first = batch.limits[i++]) {
      int limit = batch.limits[i];
      long below = 0;
      for (int range = first; range < limit; range++) {
        below += ends[range] - onesBefore(blocks, ends[range]);
        below -= starts[range] - onesBefore(blocks, starts[range]);
      }
      int up = (int) ((below - 1 - batch.indexes[i]) >> 63);
      batch.indexes[i] -= below & up;
      batch.codes[i] = 2 * batch.codes[i] - up;
      for (int range = first; range < limit; range++) {
        starts[range] = follow(blocks, zeros, starts[range], up);
        ends[range] = follow(blocks, zeros, ends[range], up);
      }
    }
  }

  /** Where a position lands: among the ones if {@code up} is -1, and else among the zeros. */
  private static int follow(long[] blocks, int zeros, int position, int up) {
    int ones = onesBefore(blocks, position);
    return ((zeros + ones) & up) | ((position - ones) & ~up);
  }
}
