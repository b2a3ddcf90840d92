package io.rangefold.runtime.range;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import org.jspecify.annotations.Nullable;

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

  private static final int LEAF_BITS = 6;

  private final int size;

  /** A block has 32 bits in its low half, and the number of ones before them in its high half. */
  private final long[][] levels;

  private final long @Nullable [] leaves;

  /**
   * Builds the matrix of {@code codes[0, size)}, and overwrites them.
   *
   * @param distinct whether no set will hold a code twice, which lets {@link #leaves} take the
   *     place of six levels
   */
  WaveletMatrix(
      Query query, int[] codes, int size, int bits, boolean distinct, Reservation memory) {
    this.size = size;
    levels = new long[distinct ? Math.max(0, bits - LEAF_BITS) : bits][];
    int[] spare = memory.ints(size);
    for (int level = 0; level < levels.length; level++) {
      boolean even = level % 2 == 0;
      levels[level] = memory.longs((size >>> BLOCK_BITS) + 1);
      build(query, levels[level], even ? codes : spare, bits - 1 - level, even ? spare : codes);
    }
    leaves =
        distinct
            ? accumulate(levels.length % 2 == 0 ? codes : spare, memory.longs(size + 1))
            : null;
    memory.free(spare);
    query.counters().touch((long) size * levels.length);
  }

  /**
   * For each position below the last level, the XOR of a bit for each code before it, or null if
   * the levels reach the codes' last bit. A range there has at most 64 codes, which differ in their
   * last six bits, so the words at its ends give them all.
   */
  long @Nullable [] leaves() {
    return leaves;
  }

  private long[] accumulate(int[] codes, long[] words) {
    long word = 0;
    for (int i = 0; i < size; i++) {
      words[i] = word;
      word ^= 1L << codes[i];
    }
    words[size] = word;
    return words;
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

  /** A batch of selections takes each level together, so that none waits for another's load. */
  void descend(Query query, Descent batch) {
    for (long[] blocks : levels) {
      // One group may have millions of ranges.
      query.checkCancelled();
      if (batch.ranges == batch.count) {
        descend(blocks, batch.starts, batch.ends, batch.indexes, batch.codes, batch.count);
      } else {
        descendSets(blocks, batch);
      }
    }
    query.counters().touch(batch.ranges * (levels.length + 1L));
  }

  /** For selections of one range each. */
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

  /** For selections among several {@linkplain RangeSets signed ranges} each. */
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
