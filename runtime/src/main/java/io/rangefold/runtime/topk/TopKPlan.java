package io.rangefold.runtime.topk;

import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.join.InputColumn;
import io.rangefold.runtime.join.JoinPlan;
import io.rangefold.runtime.match.Sides;
import io.rangefold.runtime.sort.SortKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join in which each left row keeps only its first matches. Of matches that tie, the later in the
 * right input comes first. Where sorting or spilling could lose that order, the last key must be
 * the right row's {@linkplain io.rangefold.runtime.flow.InputPositions position}.
 *
 * @param order all of the order, which is evaluated only on pairs that kernels have picked
 * @param prefix the part of it that kernels follow
 */
public record TopKPlan(JoinPlan join, Cutoff cutoff, Order order, Prefix prefix)
    implements Serializable {
  /** Whether kernels may have to pick all that tie with a row's k-th match. */
  boolean picksTies() {
    return cutoff.withTies() || !prefix.whole();
  }

  /** Keys that are the values of a projection, over a batch that has just the given columns. */
  public record Order(List<InputColumn> columns, Projection values, List<SortKey> keys)
      implements Serializable {}

  /**
   * The first keys of an order: perhaps a distance, and then keys of the right side alone.
   *
   * @param terms the values of those keys. A distance's key is the last on the right, and its pivot
   *     the only one on the left.
   * @param keys the keys of the right side, as its terms
   * @param dimensions for each branch, the dimension whose key is the distance's or, without one,
   *     is the first of the keys; or -1
   * @param whole whether the order has no further key
   */
  public record Prefix(
      Sides<Projection> terms,
      @Nullable Distance distance,
      List<SortKey> keys,
      List<Integer> dimensions,
      boolean whole)
      implements Serializable {
    boolean hasKeys() {
      return distance != null || !keys.isEmpty();
    }
  }
}
