package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import java.util.concurrent.atomic.AtomicBoolean;

/** Numbers integer keys that count up by one from row to row, as most tables' own keys do. */
record ConsecutiveKeys(long first, int count) implements KeyNumbering {
  static boolean suits(Query query, long[] keys, int rows) {
    if (rows == 0 || keys[rows - 1] < keys[0] || keys[rows - 1] - keys[0] != rows - 1) {
      return false;
    }
    AtomicBoolean broken = new AtomicBoolean();
    query.parallelRanges(
        rows,
        (from, to) -> {
          if (!broken.get() && !countUp(keys, from, to)) {
            broken.set(true);
          }
        });
    return !broken.get();
  }

  private static boolean countUp(long[] keys, int from, int to) {
    long first = keys[0];
    for (int row = from; row < to; row++) {
      if (keys[row] - row != first) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean followsRows() {
    return true;
  }

  @Override
  public Clusters.Finder newFinder() {
    return (keys, rows, numbers) -> find(keys[0].words(), rows, numbers);
  }

  private void find(long[] keys, int rows, int[] numbers) {
    long last = count - 1L;
    for (int i = 0; i < rows; i++) {
      long offset = keys[i] - first;
      numbers[i] = (int) (offset | (offset | last - offset) >> 63);
    }
  }
}
