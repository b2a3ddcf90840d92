package io.rangefold.runtime.fold;

import io.rangefold.runtime.join.BuildSide;
import io.rangefold.runtime.join.Estimates;
import org.jspecify.annotations.Nullable;

/**
 * What is known so far of one execution of a range aggregate.
 *
 * @param equiJoin whether equalities are the whole condition, so that a key's rows fold to one
 *     state
 * @param denseKeys how many values the folded side's one integer key can have, if those are no more
 *     than its rows and there is room for their states; otherwise 0
 * @param build null until the build side has been read
 * @param both null until the probe side has been read too
 */
record FoldFacts(
    FoldPlan plan,
    boolean equiJoin,
    Estimates estimates,
    long denseKeys,
    @Nullable Build build,
    @Nullable Both both) {
  /**
   * What the build side allows.
   *
   * @param reducible whether, in an equi-join, the folded side can be reduced to a state for each
   *     of the build side's keys
   * @param selectable whether it is the kept side, and each row admits a range of a folded column
   * @param hasPairPlan whether there is a plan that visits the pairs
   * @param splittable whether there are plans for the holistic aggregates and for the others
   */
  record Build(
      BuildSide.Facts read,
      boolean reducible,
      boolean selectable,
      boolean hasPairPlan,
      boolean splittable) {}

  /** The kept rows times the folded side's groups: as planned, and if the sides changed places. */
  record Emitted(long planned, long swapped) {}

  /**
   * What both sides together show.
   *
   * @param obstacle why the fold cannot be used on this data, if it cannot
   * @param breakEven how many pairs cost as much as the work that the fold would repeat, for each
   *     group of the folded side or for each piece of whole groups, or as a quantile's fold at all
   * @param pairs counted no further than is needed to compare them with that, or sampled
   * @param mustRegroup whether a holistic partial needs other pieces than the join's own
   * @param emitted null unless the other side could be kept, and that is worth considering
   */
  record Both(
      @Nullable String obstacle,
      long breakEven,
      long pairs,
      boolean mustRegroup,
      @Nullable Emitted emitted) {
    /** Setting the odd rows apart would divide the rows of a holistic aggregate's group. */
    static final Both ODD_ROWS =
        blocked("extreme values cannot be set apart from a quantile or DISTINCT");

    Both(@Nullable String obstacle, long breakEven, long pairs, boolean mustRegroup) {
      this(obstacle, breakEven, pairs, mustRegroup, null);
    }

    static Both blocked(String obstacle) {
      return new Both(obstacle, 0, 0, false);
    }
  }
}
