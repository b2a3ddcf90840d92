package io.rangefold.runtime.topk;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The first matches of each left row within one layer. They are cut into morsels, and all those of
 * a left row are in the same one. A pair is given as two positions in the layer: an ordinal on its
 * ordered side, and the number of a range on the other.
 */
interface Selection {
  int morsels();

  long estimatedPicks();

  /**
   * A picker for one thread. A pair that the filter refuses is no match.
   *
   * @param wantsTies whether a left position still needs the ties of its k-th match, which may
   *     change after each batch; null if all do
   */
  Picker newPicker(@Nullable PairFilter filter, @Nullable IntPredicate wantsTies);

  /** One thread's reader of morsels. */
  interface Picker {
    void begin(int morsel);

    /** Writes at most a batch of pairs, and returns their number: 0 at the morsel's end. */
    int next(int[] lefts, int[] rights);
  }

  /** One thread's test of pairs. */
  interface PairFilter {
    /** Lists, ascending, the pairs that pass, and returns their number. */
    int select(int[] lefts, int[] rights, int count, int[] passed);
  }
}
