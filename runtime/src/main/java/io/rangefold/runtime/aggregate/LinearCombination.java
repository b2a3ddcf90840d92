package io.rangefold.runtime.aggregate;

import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.type.DataType;
import java.util.List;

/**
 * Adds up, for each row of a batch, the states of some sums times some factors. It works in three
 * times the precision of a double, so that large terms which cancel leave what is small intact. The
 * doubles must be NaN, or so moderate that no product overflows or underflows. For one thread.
 */
public final class LinearCombination {
  private final Triples sums = new Triples();
  private final Triples product = new Triples();
  private final Expansions term = new Expansions();
  private final Expansions factor = new Expansions();
  private final BatchBuffer buffer = new BatchBuffer(DoubleSlots.WIDTH);
  private int count;

  /** Starts anew, with so many rows. */
  public void clear(int rows) {
    count = rows;
    sums.clear(rows);
  }

  /**
   * Adds a term. Integers and decimals count without their points, and NULL counts as 0.
   *
   * @param function a count, a sum of numbers or a {@link SumOfProducts}
   */
  public void add(
      AggregateFunction function, Column[] states, List<DataType> types, Column[] factors) {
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

  private void load(AggregateFunction function, Column[] states) {
    term.clear();
    if (function.is(Trait.COUNTS)) {
      term.addIntegers(states[0], 1, count);
    } else if (function instanceof ExactSum) {
      term.addIntegers(states[1], 1, count).addIntegers(states[2], 0x1p128, count);
    } else {
      // The excess of a sum of moderate doubles is 0 or NaN, and so needs no unit.
      for (int i = 1; i < states.length; i++) {
        term.addDoubles(states[i], count);
      }
    }
  }

  /** The results as states of {@link DoubleSum}. Valid until the next call. */
  public Column[] states(Column counts) {
    return sums.states(counts, count, buffer);
  }
}
