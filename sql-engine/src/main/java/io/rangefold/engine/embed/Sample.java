package io.rangefold.engine.embed;

import io.rangefold.planner.logical.ColumnStatistics;
import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.value.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Estimates a column for the planner from a few rows, one from each equal stretch of it. */
final class Sample {
  private static final int MAX_ROWS = 1000;

  private Sample() {}

  static ColumnStatistics estimate(ColumnScan.Input column, int rows) {
    int size = Math.min(rows, MAX_ROWS);
    VectorReader reader = column.readers().get();
    // A fixed stride could fall in step with the data; a fixed seed keeps plans repeatable.
    SplittableRandom random = new SplittableRandom(0);
    Map<Object, Integer> counts = new HashMap<>();
    for (long i = 0; i < size; i++) {
      int row = (int) random.nextLong(i * rows / size, (i + 1) * rows / size);
      try {
        Object value = Values.get(column.type(), reader.read(row, 1), 0);
        if (value != null) {
          counts.merge(value, 1, Integer::sum);
        }
      } catch (RangefoldException badValue) {
        // It is an error only if the query reads it.
        return ColumnStatistics.UNKNOWN;
      }
    }
    double seen = counts.values().stream().mapToInt(Integer::intValue).sum();
    double seenOnce = counts.values().stream().filter(count -> count == 1).count();
    if (seen == 0) {
      return ColumnStatistics.UNKNOWN;
    }
    // Haas and Stokes's estimator: the more values were seen only once, the more were missed.
    double distinct = seen * counts.size() / (seen - seenOnce + seenOnce * size / rows);
    return new ColumnStatistics(distinct, 1 - seen / size, Double.NaN, Double.NaN);
  }
}
