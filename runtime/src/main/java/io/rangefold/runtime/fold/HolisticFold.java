package io.rangefold.runtime.fold;

import io.rangefold.runtime.match.Side;
import io.rangefold.runtime.spill.WorkingSet;
import java.io.Serializable;
import java.util.List;

/**
 * Computes partials whose results over two sets of pairs do not give the result over both, such as
 * a median or a distinct count. It is therefore shown all the pairs of each group together.
 *
 * <p>The state of a whole group goes to the slots of rows of that group which have a pair, and the
 * other slots stay empty. Merging the slots by group, as for any partial, then gives the result.
 */
public interface HolisticFold extends Serializable {
  /**
   * Fills the slots of this partial, and of the others in its fold that have the same arguments and
   * a {@code HolisticFold} of the same class.
   */
  void fold(HolisticInput input);

  /** What {@link #fold} allocates for each row of a side, beyond the layers and the slots. */
  WorkingSet workingSet(FoldPlan.Fold fold, Side side, Side kept);

  /** The columns of the kept side on which the rows of a group must agree for this to be right. */
  default List<Integer> sharedColumns() {
    return List.of();
  }
}
