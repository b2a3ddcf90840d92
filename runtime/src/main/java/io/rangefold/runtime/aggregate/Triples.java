package io.rangefold.runtime.aggregate;

import static io.rangefold.runtime.aggregate.DoubleSlots.roundingError;
import static java.lang.Double.doubleToRawLongBits;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import java.util.Arrays;

/**
 * A sum for each row of a batch, as three doubles of which each takes the rounding errors of the
 * one before. Only the third rounds, so a sum is exact if its terms span up to about 150 bits.
 */
final class Triples {
  final double[] high = new double[Batch.MAX_ROWS];
  final double[] middle = new double[Batch.MAX_ROWS];
  final double[] low = new double[Batch.MAX_ROWS];

  void clear(int count) {
    Arrays.fill(high, 0, count, 0);
    Arrays.fill(middle, 0, count, 0);
    Arrays.fill(low, 0, count, 0);
  }

  void add(double[] values, int count) {
    for (int i = 0; i < count; i++) {
      double sum = high[i] + values[i];
      double lost = roundingError(high[i], values[i], sum);
      double errors = middle[i] + lost;
      low[i] += roundingError(middle[i], lost, errors);
      middle[i] = errors;
      high[i] = sum;
    }
  }

  void addProduct(double[] left, double[] right, int count) {
    for (int i = 0; i < count; i++) {
      double product = left[i] * right[i];
      double rest = Math.fma(left[i], right[i], -product);
      double sum = high[i] + product;
      double lost = roundingError(high[i], product, sum);
      double some = middle[i] + lost;
      double errors = some + rest;
      low[i] += roundingError(middle[i], lost, some) + roundingError(some, rest, errors);
      middle[i] = errors;
      high[i] = sum;
    }
  }

  /**
   * The sums as states of {@link DoubleSum}, with the given counts.
   *
   * @param noise for each sum, the magnitude up to which it counts as zero
   */
  Column[] states(Column counts, double[] noise, int count, BatchBuffer buffer) {
    long[] inputs = counts.words();
    long[] sums = buffer.column(DoubleSlots.SUM).words();
    long[] errors = buffer.column(DoubleSlots.ERROR).words();
    long[] excesses = buffer.column(DoubleSlots.EXCESS).words();
    for (int i = 0; i < count; i++) {
      double upper = high[i] + middle[i];
      double lower = roundingError(high[i], middle[i], upper) + low[i];
      double sum = upper + lower;
      boolean ordinary = inputs[i] != 0 && Math.abs(sum) > noise[i];
      sums[i] = ordinary ? doubleToRawLongBits(sum) : 0;
      errors[i] = ordinary ? doubleToRawLongBits(roundingError(upper, lower, sum)) : 0;
      excesses[i] = inputs[i] != 0 && Double.isNaN(sum) ? doubleToRawLongBits(Double.NaN) : 0;
    }
    return DoubleSum.states(counts, buffer);
  }
}
