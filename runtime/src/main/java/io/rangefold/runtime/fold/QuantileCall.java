package io.rangefold.runtime.fold;

import io.rangefold.runtime.aggregate.Quantile;
import io.rangefold.runtime.exec.Projection;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A quantile over the pairs of a fold. Its state is its result, which ANY_VALUE merges.
 *
 * @param fraction over a kept row, on which it cannot fail; null for the median
 * @param shift null if the quantile is of the partial's own argument
 */
public record QuantileCall(Quantile quantile, @Nullable Projection fraction, @Nullable Shift shift)
    implements Serializable {
  /**
   * An argument such as {@code b.ts - a.ts}, which for any one kept row only rises or only falls
   * with the partial's argument. The same pair is then at the wanted index of both.
   *
   * @param columns those of the kept row that it reads, on which the rows of a group must agree
   * @param argument over those columns, and then the partial's argument
   */
  public record Shift(List<Integer> columns, Projection argument, boolean falls)
      implements Serializable {}
}
