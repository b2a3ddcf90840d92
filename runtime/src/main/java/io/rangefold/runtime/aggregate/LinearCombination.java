package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;

/**
 * Adds up, for each row of a batch, the states of some sums times some factors. It works in three
 * times the precision of a double, so that large terms which cancel leave what is small intact. The
 * doubles must be NaN, or so moderate that no product overflows or underflows. For one thread.
 *
 * <p>A result that is within the rounding errors of its terms is zero. So a sum over pairs whose
 * differences are all zero is exactly zero, whatever their weights, and no sum of squares is
 * negative.
 */
public final class LinearCombination {
  /** A step of a {@link SumOfProducts} loses about 2^-158 of its magnitude, and there are many. */
  private static final double RELATIVE_NOISE = 0x1p-140;

  private final Triples sums = new Triples();
  private final Triples product = new Triples();
  private final Expansions term = new Expansions();
  private final Expansions factor = new Expansions();
  private final BatchBuffer buffer = new BatchBuffer(DoubleSlots.WIDTH);
  private final double[] noise = new double[Batch.MAX_ROWS];
  private final double[] termNoise = new double[Batch.MAX_ROWS];
  private int count;

  /** Starts anew, with so many rows. */
  public void clear(int rows) {
    count = rows;
    sums.clear(rows);
    Arrays.fill(noise, 0, rows, 0);
  }

  /**
   * Adds a term. Integers and decimals count without their points, and NULL counts as 0.
   *
   * @param function a count, a sum of numbers or a {@link SumOfProducts}
   */
  public void add(
      AggregateFunction function, Column[] states, List<DataType> types, Column[] factors) {
    if (function instanceof SumOfProducts) {
      addNoise(states[SumOfProducts.MAGNITUDE].words(), types, factors);
    }
    load(function, states);
    for (int i = 0; i < factors.length - 1; i++) {
      product.clear(count);
      term.multiplyInto(product, factor.clear().add(types.get(i), factors[i], count), count);
      term.clear().add(product, count);
    }
    int last = factors.length - 1;
    if (last >= 0) {
      term.multiplyInto(sums, factor.clear().add(types.get(last), factors[last], count), count);
    } else {
      term.components().forEach(component -> sums.add(component, count));
    }
  }

  private void addNoise(long[] magnitudes, List<DataType> types, Column[] factors) {
    for (int i = 0; i < count; i++) {
      termNoise[i] = Double.longBitsToDouble(magnitudes[i]) * RELATIVE_NOISE;
    }
    for (int i = 0; i < factors.length; i++) {
      factor.clear().add(types.get(i), factors[i], count).scale(termNoise, count);
    }
    for (int i = 0; i < count; i++) {
      noise[i] += termNoise[i];
    }
  }

  private void load(AggregateFunction function, Column[] states) {
    term.clear();
    if (function.is(Trait.COUNTS)) {
      term.addIntegers(states[0], 1, count);
    } else if (function instanceof ExactSum) {
      term.addIntegers(states[1], 1, count).addIntegers(states[2], 0x1p128, count);
    } else {
      // Both kinds have three parts. The excess of a sum of moderate doubles is 0 or NaN, and so
      // needs no unit.
      for (int i = 1; i < DoubleSlots.WIDTH; i++) {
        term.addDoubles(states[i], count);
      }
    }
  }

  /** The results as states of {@link DoubleSum}. Valid until the next call. */
  public Column[] states(Column counts) {
    return sums.states(counts, noise, count, buffer);
  }
}
