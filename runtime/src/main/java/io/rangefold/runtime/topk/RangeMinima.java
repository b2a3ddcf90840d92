package io.rangefold.runtime.topk;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;

/**
 * Finds the position of the least element of any range in O(1), after O(n) comparisons.
 *
 * <p>Positions are cut into blocks of 32. Each position has a mask of those in its block, up to
 * itself, that are less than all that follow up to it. The lowest of them within a range is that
 * range's least. A sparse table gives the least of the whole blocks between a range's ends.
 */
final class RangeMinima {
  private static final int BLOCK_BITS = 5;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final Order order;
  private final int[] masks;
  private final int blocks;

  /** Level {@code k} has the least of the {@code 2^k} blocks from each block on. */
  private final int[] table;

  /** A strict total order of positions. */
  interface Order {
    boolean precedes(int one, int other);
  }

  RangeMinima(Query query, int size, Order order, Reservation memory) {
    this.order = order;
    masks = memory.ints(size);
    blocks = (size + BLOCK - 1) >>> BLOCK_BITS;
    int levels = MinMax.bitsOf(blocks);
    table = memory.ints(levels * blocks);
    query.parallelRanges(size, (from, to) -> markBlocks(from, to, size));
    for (int level = 1; level < levels; level++) {
      int below = (level - 1) * blocks;
      int half = 1 << (level - 1);
      query.parallelRanges(
          blocks - 2 * half + 1, (from, to) -> join(below + from, below + to, half));
    }
    query.counters().touch(2L * size + (long) levels * blocks);
  }

  /** The least of {@code [from, to)}, which is not empty. */
  int least(int from, int to) {
    int firstBlock = from >>> BLOCK_BITS;
    int lastBlock = (to - 1) >>> BLOCK_BITS;
    if (firstBlock == lastBlock) {
      return withinBlock(from, to - 1);
    }
    int least =
        lesser(withinBlock(from, from | (BLOCK - 1)), withinBlock(lastBlock << BLOCK_BITS, to - 1));
    int between = lastBlock - firstBlock - 1;
    if (between == 0) {
      return least;
    }
    int level = MinMax.bitsOf(between) - 1;
    int row = level * blocks;
    return lesser(
        least, lesser(table[row + firstBlock + 1], table[row + lastBlock - (1 << level)]));
  }

  private int withinBlock(int first, int last) {
    return first + Integer.numberOfTrailingZeros(masks[last] >>> (first & (BLOCK - 1)));
  }

  private int lesser(int one, int other) {
    return order.precedes(one, other) ? one : other;
  }

  /** Marks the blocks that begin in {@code [from, to)}. */
  private void markBlocks(int from, int to, int size) {
    for (int start = (from + BLOCK - 1) & -BLOCK; start < to; start += BLOCK) {
      int end = Math.min(size, start + BLOCK);
      int stack = 0;
      for (int position = start; position < end; position++) {
        while (stack != 0 && order.precedes(position, start + MinMax.bitsOf(stack) - 1)) {
          stack ^= Integer.highestOneBit(stack);
        }
        stack |= 1 << (position - start);
        masks[position] = stack;
      }
      table[start >>> BLOCK_BITS] = withinBlock(start, end - 1);
    }
  }

  private void join(int from, int to, int half) {
    for (int node = from; node < to; node++) {
      table[node + blocks] = lesser(table[node], table[node + half]);
    }
  }
}
