package io.rangefold.planner.subquery;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A subquery that takes the first of its rows, and is correlated only in their conditions and their
 * order. It becomes a top-k join.
 *
 * <pre>
 * DependentJoin                           FirstMatches(p; 3 by b.y)
 *   a                               =>      a
 *   Limit 3(ORDER BY b.y)                   b
 *     Filter(p) b
 * </pre>
 */
record LimitedRows(PulledUp rows, TopK top) {
  /** Returns null for any other subquery, and for one that has an OFFSET or no constant limit. */
  static @Nullable LimitedRows of(Plan subquery, PredicatePullUp predicates, Planning planning) {
    if (!(subquery instanceof Sort sort)
        || sort.offset() != null
        || sort.maxRows() < 1
        || Double.isInfinite(sort.maxRows())) {
      return null;
    }
    PulledUp rows = predicates.pullUp(sort.input());
    TopK top = new TopK(sort.order(planning), (long) sort.maxRows(), false);
    if (!rows.isComplete()
        || Risk.of(rows.conditions()) == Risk.VOLATILE
        || Expressions.inline(top.values(), rows.definitions()) == null) {
      return null;
    }
    ImmutableBitSet own = rows.body().columns();
    List<TopK.Key> order =
        top.mapValues(value -> Expressions.replace(value, rows.definitions())).order().stream()
            .filter(key -> Expressions.columns(key.value()).intersects(own))
            .toList();
    return new LimitedRows(rows, top.withOrder(order));
  }

  /** The outer rows with the chosen ones, from which the definitions are still to be computed. */
  PulledUp joinedTo(Plan outer, JoinRelType type, Plan body) {
    return new PulledUp(
        new FirstMatches(new Join(type, outer, body, rows.conditions()), top),
        List.of(),
        rows.definitions());
  }
}
