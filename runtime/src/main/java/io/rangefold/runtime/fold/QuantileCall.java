package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.exec.Projection;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A quantile, or another {@link OrderStatistic}, over the pairs of a fold. Its state is its result,
 * which ANY_VALUE merges.
 *
 * @param parameter over a kept row, on which it cannot fail; null for the median
 * @param length how many values a result is expected to list, or 0 if it is no list
 * @param shift null if the quantile is of the partial's own argument
 */
public record QuantileCall(
    OrderStatistic quantile, @Nullable Projection parameter, int length, @Nullable Shift shift)
    implements Serializable {
  /**
   * An argument such as {@code b.ts - a.ts}, which for any one kept row only rises or only falls
   * with the partial's argument. The same pair is then at the wanted index of both.
   *
   * @param columns those of the kept row that it reads, on which the rows of a group must agree
   * @param argument the call's values, over those columns and then the partial's arguments. Only
   *     the first of each need agree in order.
   */
  public record Shift(List<Integer> columns, Projection argument, boolean falls)
      implements Serializable {}
}
