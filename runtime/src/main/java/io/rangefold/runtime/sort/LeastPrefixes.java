package io.rangefold.runtime.sort;

import io.rangefold.runtime.column.NoInline;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.Masks;
import java.util.Arrays;

/**
 * For each of some partitions, the least {@linkplain RowOrder#writePrefixes prefixes} so far, in a
 * max-heap. A row with a greater prefix than all of them is not among its partition's first.
 */
public final class LeastPrefixes {
  private final int size;
  private final Reservation memory;
  private long[] heaps = {};

  /** Keeps so many for each partition, at least one. */
  public LeastPrefixes(int size, Reservation memory) {
    this.size = size;
    this.memory = memory;
  }

  /** Makes sure of the partitions {@code [0, partitions)}. */
  public void reserve(int partitions) {
    int before = heaps.length;
    if (partitions * size > before) {
      int length = Math.max(partitions * size, 2 * before);
      memory.grow((long) Long.BYTES * (length - before));
      heaps = Arrays.copyOf(heaps, length);
      Arrays.fill(heaps, before, length, Long.MAX_VALUE);
    }
  }

  /** The greatest prefix that one of a partition's first rows may have. */
  public long bound(int partition) {
    return heaps[partition * size];
  }

  /**
   * Takes note of a batch, lists its rows that may be among the first, and returns their number. It
   * is read backwards, so that input in the opposite order costs few changes to a heap.
   */
  public int select(int[] partitions, long[] prefixes, int count, int[] rows) {
    int listed = NoInline.count(() -> listWithin(partitions, prefixes, count, rows));
    for (int i = listed - 1; i >= 0; i--) {
      int base = partitions[rows[i]] * size;
      if (prefixes[rows[i]] < heaps[base]) {
        replaceGreatest(base, prefixes[rows[i]]);
      }
    }
    return keepWithin(partitions, prefixes, listed, rows);
  }

  private int keepWithin(int[] partitions, long[] prefixes, int count, int[] rows) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += 1 + (int) Masks.less(heaps[partitions[row] * size], prefixes[row]);
    }
    return kept;
  }

  /** Lists the rows that may be among the first, and takes no note of them. */
  public int listWithin(int[] partitions, long[] prefixes, int count, int[] rows) {
    int listed = 0;
    for (int row = 0; row < count; row++) {
      if (prefixes[row] <= heaps[partitions[row] * size]) {
        rows[listed++] = row;
      }
    }
    return listed;
  }

  private void replaceGreatest(int base, long prefix) {
    int parent = 0;
    for (int child = 1; child < size; child = 2 * parent + 1) {
      if (child + 1 < size) {
        child -= (int) Masks.less(heaps[base + child], heaps[base + child + 1]);
      }
      if (heaps[base + child] <= prefix) {
        break;
      }
      heaps[base + parent] = heaps[base + child];
      parent = child;
    }
    heaps[base + parent] = prefix;
  }
}
