package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The partials of one or more folds, at the positions {@code [first, end)}.
 *
 * @param rows the kept row at each position, or null if it is the position itself
 * @param folds makes, for one thread, a reader of each fold
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Partials(int first, int end, int @Nullable [] rows, List<Supplier<Reader>> folds) {
  interface Reader {
    /** The states of each partial of a fold, for at most a batch. Valid until the next call. */
    Column[][] read(int from, int count);
  }

  /** Writes the kept rows of some positions. */
  void rowsAt(int from, int count, int[] target) {
    if (rows != null) {
      System.arraycopy(rows, from, target, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      target[i] = from + i;
    }
  }
}
