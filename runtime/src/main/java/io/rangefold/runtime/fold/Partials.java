package io.rangefold.runtime.fold;

import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.match.Arrangement;
import java.util.List;
import java.util.function.Supplier;

/**
 * The partials of one or more folds, at the positions {@code [first, end)}.
 *
 * @param kept the kept row at each position
 * @param folds makes, for one thread, a reader of each fold
 */
record Partials(int first, int end, Arrangement kept, List<Supplier<Reader>> folds) {
  interface Reader {
    /** The states of each partial of a fold, for at most a batch. Valid until the next call. */
    Column[][] read(int from, int count);
  }
}
