package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Risk;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Looks up the rows of a left join's right side before that join multiplies them.
 *
 * <pre>
 * (a LEFT JOIN b ON a.x &lt; b.x) LEFT JOIN c ON b.k = c.k
 *   =>  a LEFT JOIN (b LEFT JOIN c ON b.k = c.k) ON a.x &lt; b.x
 * </pre>
 *
 * The two are equal if the lookup reads nothing of a, and finds nothing for a padded b.
 */
final class OuterLookups {
  private final Estimator estimator;
  private final Growth growth;

  OuterLookups(Estimator estimator, Growth growth) {
    this.estimator = estimator;
    this.growth = growth;
  }

  Plan apply(Plan plan) {
    Plan rewritten = plan.mapInputs(this::apply);
    Plan sunk =
        rewritten instanceof Join lookup
                && lookup.type() == JoinRelType.LEFT
                && Risk.of(lookup.conditions()) == Risk.NONE
            ? sink(lookup, lookup.uses().except(lookup.right().columns()), lookup.left())
            : null;
    return sunk == null ? rewritten : sunk;
  }

  private @Nullable Plan sink(Join lookup, ImmutableBitSet keys, Plan plan) {
    if (!(plan instanceof Join join) || !JoinGraph.isJoinTree(join)) {
      return null;
    }
    ImmutableBitSet padded = join.right().columns();
    if (!padded.intersects(keys)) {
      Plan left = sink(lookup, keys, join.left());
      return left == null ? null : join.with(left, join.right(), join.conditions());
    }
    Join early = lookup.with(join.right(), lookup.right(), lookup.conditions());
    boolean pays =
        join.type() == JoinRelType.LEFT
            && padded.contains(keys)
            && Expressions.rejectNulls(lookup.conditions(), padded)
            && (estimator.of(join).rows() > estimator.of(join.right()).rows()
                || (growth.multiplies(join) && !growth.multiplies(early)));
    return pays ? join.with(join.left(), early, join.conditions()) : null;
  }
}
