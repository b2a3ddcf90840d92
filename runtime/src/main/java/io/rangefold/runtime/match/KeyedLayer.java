package io.rangefold.runtime.match;

import io.rangefold.runtime.exec.Query;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A layer that is ordered on the right side, and each of whose ranges is sorted by one key.
 *
 * @param keys by ordinal, as integers in their order; null if all are NULL
 * @param splits for each range, where the keys that are not below its pivot begin, if pivots were
 *     given. That may be outside the range.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record KeyedLayer(Layer layer, long @Nullable [] keys, int @Nullable [] splits) {
  /** False if no more than so many ordinals of any range have the same key. O(ordinals). */
  public boolean mayTieBeyond(Query query, int ordinals) {
    long[] sorted = keys;
    int end = layer.ranges().end();
    return sorted == null
        || query.anyRange(
            Math.max(0, end - ordinals), (from, to) -> hasRun(sorted, from, to, ordinals));
  }

  /** Whether one of {@code keys[from, to)} is followed by so many equal keys. */
  private static boolean hasRun(long[] keys, int from, int to, int more) {
    for (int i = from; i < to; i++) {
      if (keys[i] == keys[i + more]
          && Arrays.equals(keys, i, i + more, keys, i + 1, i + more + 1)) {
        return true;
      }
    }
    return false;
  }
}
