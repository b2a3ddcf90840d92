package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Table;
import java.util.HashMap;
import java.util.Iterator;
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
    Map<Integer, RexNode> twins = new HashMap<>();
    Plan addedRows = computedFrom(added.input());
    if (!matches(computedFrom(kept.input()), addedRows, twins)) {
      return null;
    }
    twins.keySet().retainAll(addedRows.columns().asSet());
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

  /**
   * Whether two plans have the same rows; if so, twins maps the second's columns to the first's.
   */
  private boolean matches(Plan first, Plan second, Map<Integer, RexNode> twins) {
    if (!sameOperator(first, second)) {
      return false;
    }
    for (int i = 0; i < first.inputs().size(); i++) {
      if (!matches(first.inputs().get(i), second.inputs().get(i), twins)) {
        return false;
      }
    }
    Iterator<Integer> own = first.defines().iterator();
    second.defines().forEach(column -> twins.put(column, planning.ref(own.next())));
    return Risk.of(first.expressions()) != Risk.VOLATILE
        && first.expressions().equals(Expressions.replace(second.expressions(), twins));
  }

  private static boolean sameOperator(Plan first, Plan second) {
    if (first.getClass() != second.getClass()
        || first.defines().cardinality() != second.defines().cardinality()) {
      return false;
    } else if (first instanceof Table table) {
      return table.statistics() != null && table.statistics().equals(((Table) second).statistics());
    } else if (first instanceof Reuse reuse && second instanceof Reuse other) {
      return reuse.subplan().equals(other.subplan())
          && List.copyOf(reuse.sources().values()).equals(List.copyOf(other.sources().values()));
    } else if (first instanceof Join join) {
      return join.type() == ((Join) second).type();
    }
    return first instanceof Filter || first instanceof Compute;
  }
}
