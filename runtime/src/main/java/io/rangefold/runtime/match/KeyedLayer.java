package io.rangefold.runtime.match;

import org.jspecify.annotations.Nullable;

/**
 * A layer that is ordered on the right side, and each of whose ranges is sorted by one key.
 *
 * @param keys by ordinal, as integers in their order; null if all are NULL
 * @param splits for each range, where the keys that are not below its pivot begin, if pivots were
 *     given. That may be outside the range.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record KeyedLayer(Layer layer, long @Nullable [] keys, int @Nullable [] splits) {}
