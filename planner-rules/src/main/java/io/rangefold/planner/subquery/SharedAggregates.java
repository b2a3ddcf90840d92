package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.SameRows;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Merges aggregate subqueries over the same rows, so that they share one join.
 *
 * <pre>
 * Join(Join(outer, Aggregate[SUM](rows)), Aggregate[MAX](rows))
 *   =>  Join(outer, Aggregate[SUM, MAX](rows))
 * </pre>
 */
public final class SharedAggregates {
  private final Planning planning;

  public SharedAggregates(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan merged = plan.mapInputs(this::apply);
    if (merged instanceof Join join && isAggregateSubquery(join)) {
      Plan absorbed = absorb(join.left(), join.right(), Plans.outerColumns(join.right()));
      return absorbed == null ? merged : absorbed;
    }
    return merged;
  }

  private static boolean isAggregateSubquery(Join join) {
    return join.type() == JoinRelType.INNER
        && join.conditions().isEmpty()
        && computedFrom(join.right()) instanceof Aggregate aggregate
        && aggregate.isGlobal();
  }

  /** Looks down a chain of subqueries' joins for one that can do this subquery's work too. */
  private @Nullable Plan absorb(Plan plan, Plan subquery, ImmutableBitSet outer) {
    if (plan instanceof Filter filter && addsNoRisk(subquery)) {
      Plan rows = absorb(filter.input(), subquery, outer);
      return rows == null ? null : new Filter(rows, filter.conditions());
    }
    if (!(plan instanceof Join join)
        || join.type() == JoinRelType.FULL
        || outer.intersects(join.right().columns().union(join.defines()))) {
      return null;
    }
    Plan both = isAggregateSubquery(join) ? merge(join.right(), subquery) : null;
    if (both != null) {
      return join.with(join.left(), both, List.of());
    }
    Plan left = absorb(join.left(), subquery, outer);
    return left == null ? null : join.with(left, join.right(), join.conditions());
  }

  /** Whether what a subquery computes from its rows cannot fail, so that no filter is its guard. */
  private static boolean addsNoRisk(Plan plan) {
    return !(plan instanceof Compute || plan instanceof Aggregate)
        || (Risk.of(plan.expressions()) == Risk.NONE && addsNoRisk(plan.inputs().get(0)));
  }

  private @Nullable Plan merge(Plan first, Plan second) {
    Aggregate kept = (Aggregate) computedFrom(first);
    Aggregate added = (Aggregate) computedFrom(second);
    Plan addedRows = computedFrom(added.input());
    Map<Integer, RexNode> twins = SameRows.twins(computedFrom(kept.input()), addedRows, planning);
    if (twins == null || twins.size() < addedRows.columns().cardinality()) {
      return null;
    }
    Plan arguments = recompute(added.input(), Compute.of(kept.input(), twins));
    Map<Integer, AggregateCall> calls = new TreeMap<>(kept.calls());
    calls.putAll(added.calls());
    return recompute(
        second, recompute(first, new Aggregate(arguments, ImmutableBitSet.of(), calls)));
  }

  private static Plan computedFrom(Plan plan) {
    return plan instanceof Compute compute ? computedFrom(compute.input()) : plan;
  }

  /** The computations at the top of a plan, over other rows. */
  private static Plan recompute(Plan plan, Plan rows) {
    return plan instanceof Compute ? plan.mapInputs(input -> recompute(input, rows)) : rows;
  }
}
