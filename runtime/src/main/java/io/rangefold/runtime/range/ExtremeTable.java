package io.rangefold.runtime.range;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.MinMax;
import io.rangefold.runtime.tuning.Threshold;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * The greatest of some integers over ranges, in O(n + m): a {@link BlockTable} for a merge that is
 * one comparison and may see an element twice.
 *
 * <p>Positions are cut into blocks of 16. A range within a block is its leaves. Any other is the
 * suffix of one block, the prefix of another, and two overlapping nodes of a sparse table over the
 * blocks between. Level {@code k > 0} of the table covers {@code 2^(k-1)} blocks, and level 0 none.
 */
final class ExtremeTable {
  /** Less than every value. */
  static final long NONE = Long.MIN_VALUE;

  private static final int BLOCK_BITS = 4;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final Query query;

  private final int first;
  private final int blocks;
  private final long[] leaves;
  private final long[] prefixes;
  private final long[] suffixes;
  private final int levels;
  private final long[] table;

  /**
   * A table for ranges that lie among the ordinals of the given ones, and are no wider.
   *
   * @param leaves the values from the first of those ordinals on, with {@link #room} for them
   */
  ExtremeTable(Query query, Ranges ranges, long[] leaves, Reservation memory) {
    this.leaves = leaves;
    this.query = query;
    first = ranges.first();
    blocks = room(ranges) >>> BLOCK_BITS;
    prefixes = memory.longs(room(ranges));
    suffixes = memory.longs(room(ranges));
    levels = Math.max(1, MinMax.bitsOf(widthBits(ranges) >>> BLOCK_BITS)) + 1;
    table = memory.longs(Math.multiplyExact(levels, blocks));
    query.counters().touch(3L * ranges.span() + (long) levels * blocks);
  }

  /** The positions in whole blocks. */
  static int room(Ranges ranges) {
    return (ranges.span() + BLOCK - 1) & -BLOCK;
  }

  /** Builds the nodes from the leaves. */
  void summarize() {
    Arrays.fill(table, 0, blocks, NONE);
    forBlocks(this::summarizeBlock);
    for (int level = 2; level < levels; level++) {
      query.checkCancelled();
      int half = 1 << (level - 2);
      join((level - 1) * blocks, half, blocks - 2 * half + 1);
    }
  }

  /** Writes the greatest leaf of each of the ranges {@code [from, from + count)}. */
  void read(Ranges ranges, int from, int count, long[] greatest) {
    query.counters().touch(4L * count);
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    for (int i = 0; i < count; i++) {
      int start = starts[from + i] - first;
      int last = ends[from + i] - first - 1;
      int between = (last >> BLOCK_BITS) - (start >> BLOCK_BITS) - 1;
      if (between < 0) {
        greatest[i] = scan(start, last);
      } else {
        long middle = max(table[leftNode(start, between)], table[rightNode(last, between)]);
        greatest[i] = max(middle, max(suffixes[start], prefixes[last]));
      }
    }
  }

  /** Makes each leaf the greatest of the values whose ranges hold it. */
  void spread(Ranges ranges, long[] values) {
    int count = ranges.count();
    query.counters().touch(4L * count);
    query.parallel(
        2,
        half -> {
          for (long[] nodes :
              half == 0 ? new long[][] {leaves, prefixes, suffixes} : new long[][] {table}) {
            Arrays.fill(nodes, NONE);
          }
          for (int from = 0; from < count; from += Batch.MAX_ROWS) {
            query.checkCancelled();
            if (half == 0) {
              offerToEdges(ranges, values, from, Math.min(count, from + Batch.MAX_ROWS));
            } else {
              offerToTable(ranges, values, from, Math.min(count, from + Batch.MAX_ROWS));
            }
          }
          for (int level = levels - 1; half == 1 && level >= 2; level--) {
            int size = 1 << (level - 2);
            split((level - 1) * blocks, size, blocks - 2 * size + 1);
          }
        });
    forBlocks(this::spreadBlock);
  }

  private void offerToEdges(Ranges ranges, long[] values, int from, int to) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    for (int i = from; i < to; i++) {
      int start = starts[i] - first;
      int last = ends[i] - first - 1;
      if (last >> BLOCK_BITS > start >> BLOCK_BITS) {
        suffixes[start] = max(suffixes[start], values[i]);
        prefixes[last] = max(prefixes[last], values[i]);
      } else {
        for (int leaf = start; leaf <= last; leaf++) {
          leaves[leaf] = max(leaves[leaf], values[i]);
        }
      }
    }
  }

  private void offerToTable(Ranges ranges, long[] values, int from, int to) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    for (int i = from; i < to; i++) {
      int start = starts[i] - first;
      int last = ends[i] - first - 1;
      int between = (last >> BLOCK_BITS) - (start >> BLOCK_BITS) - 1;
      if (between > 0) {
        int left = leftNode(start, between);
        int right = rightNode(last, between);
        table[left] = max(table[left], values[i]);
        table[right] = max(table[right], values[i]);
      }
    }
  }

  private int leftNode(int start, int between) {
    return level(between) * blocks + (start >> BLOCK_BITS) + 1;
  }

  private int rightNode(int last, int between) {
    return level(between) * blocks + (last >> BLOCK_BITS) - (1 << level(between) >>> 1);
  }

  private static int level(int between) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(between);
  }

  private long scan(int start, int last) {
    long greatest = NONE;
    for (int leaf = start; leaf <= last; leaf++) {
      greatest = max(greatest, leaves[leaf]);
    }
    return greatest;
  }

  private void summarizeBlock(int block) {
    int start = block << BLOCK_BITS;
    long rising = NONE;
    long falling = NONE;
    for (int up = start, down = start + BLOCK - 1; down >= start; up++, down--) {
      rising = max(rising, leaves[up]);
      falling = max(falling, leaves[down]);
      prefixes[up] = rising;
      suffixes[down] = falling;
    }
    table[blocks + block] = rising;
  }

  private void spreadBlock(int block) {
    int start = block << BLOCK_BITS;
    long rising = table[blocks + block];
    long falling = NONE;
    for (int up = start, down = start + BLOCK - 1; down >= start; up++, down--) {
      rising = max(rising, suffixes[up]);
      falling = max(falling, prefixes[down]);
      leaves[up] = max(leaves[up], rising);
      leaves[down] = max(leaves[down], falling);
    }
  }

  /** Makes so many nodes of the level above the one that begins at {@code below}. */
  private void join(int below, int half, int count) {
    for (int node = below; node < below + count; node++) {
      table[node + blocks] = max(table[node], table[node + half]);
    }
  }

  private void split(int below, int half, int count) {
    for (int node = below; node < below + count; node++) {
      table[node] = max(table[node], table[node + blocks]);
      table[node + half] = max(table[node + half], table[node + blocks]);
    }
  }

  /** A number with as many bits as the greatest width. */
  private static int widthBits(Ranges ranges) {
    int[] starts = ranges.starts();
    int[] ends = ranges.ends();
    int bits = 0;
    for (int i = 0; i < ranges.count(); i++) {
      int width = ends[i] - starts[i];
      bits |= width & ~(width >> 31);
    }
    return bits;
  }

  private void forBlocks(IntConsumer task) {
    int step = Math.max(1, 2 * query.threshold(Threshold.TASK_ROWS) / BLOCK);
    query.parallel(
        (blocks + step - 1) / step,
        part -> {
          int end = Math.min(blocks, (part + 1) * step);
          for (int block = part * step; block < end; block++) {
            task.accept(block);
          }
        });
  }

  private static long max(long left, long right) {
    return Masks.choose(Masks.less(left, right), right, left);
  }
}
