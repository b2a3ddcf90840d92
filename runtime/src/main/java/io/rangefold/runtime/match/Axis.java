package io.rangefold.runtime.match;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dimension made of integers: a row of {@code keySide} matches a row of the other side if {@code
 * lows[other] <= keys[row] <= highs[other]}. A missing array sets no limit.
 */
@SuppressWarnings("ArrayRecordComponent") // Axes are equal if they have the very same arrays.
public record Axis(Side keySide, long[] keys, long @Nullable [] lows, long @Nullable [] highs) {
  public boolean isOneSided() {
    return lows == null || highs == null;
  }

  /** An axis for each of the bounds. */
  List<Axis> halves() {
    return isOneSided()
        ? List.of(this)
        : List.of(new Axis(keySide, keys, lows, null), new Axis(keySide, keys, null, highs));
  }

  /** The same condition with its key on the given side, which must be possible. */
  public Axis keyedOn(Side side) {
    if (side == keySide) {
      return this;
    } else if (lows != null && highs == null) {
      return new Axis(side, lows, null, keys);
    } else if (lows == null && highs != null) {
      return new Axis(side, highs, keys, null);
    }
    throw new IllegalStateException("Two bounds cannot become one key");
  }
}
