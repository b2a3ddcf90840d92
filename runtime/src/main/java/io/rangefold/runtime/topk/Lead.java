package io.rangefold.runtime.topk;

import static java.util.Objects.requireNonNull;

import io.rangefold.runtime.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The first key of an order, where a layer's ranges are sorted by it.
 *
 * @param keys by ordinal, as integers in their order
 * @param pivots by range and likewise, unless the order is that of the keys themselves
 * @param splits for each range, the first ordinal whose key is not below its pivot, if the distance
 *     is absolute
 * @param skipper for a further bound, which the walk may but need not apply
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Lead(
    Distance distance,
    long[] keys,
    @Nullable Column pivots,
    int @Nullable [] splits,
    @Nullable BoundSkipper skipper) {
  boolean isNull(int range) {
    return pivots != null && pivots.isNull(range);
  }

  long pivot(int range) {
    return pivots == null ? 0 : pivots.words()[range];
  }

  int split(int range) {
    return requireNonNull(splits)[range];
  }
}
