package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Numbered;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives each outer row the values of a correlated aggregate that has no keys.
 *
 * <pre>
 * DependentJoin(outer, Aggregate(Filter(p)(rows)))
 *   =>  Aggregate(by row id)(LeftJoin(p)(Numbered(outer), rows))     in general
 *   =>  LeftJoin(p)(outer, Aggregate(by p's keys)(rows))             if p has only equalities
 * </pre>
 *
 * The first is the shape that a range aggregate folds. The second spares the outer rows their
 * grouping.
 */
final class AggregateSubqueries {
  private final Planning planning;
  private final PredicatePullUp predicates;

  AggregateSubqueries(Planning planning, PredicatePullUp predicates) {
    this.planning = planning;
    this.predicates = predicates;
  }

  Plan extend(Plan outer, Aggregate aggregate) {
    Plan joined = joinToGroups(outer, aggregate);
    return joined != null ? joined : groupJoined(outer, aggregate);
  }

  private @Nullable Plan joinToGroups(Plan outer, Aggregate aggregate) {
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    Map<Integer, RexNode> counts = new HashMap<>();
    aggregate
        .calls()
        .forEach(
            (column, call) -> {
              if (call.getType().isNullable()) {
                calls.put(column, call);
              } else {
                // Only a count has a value over no rows.
                int padded = planning.copyOf(column);
                calls.put(padded, call);
                RexNode zero = planning.rex().makeZeroLiteral(call.getType());
                counts.put(column, planning.coalesce(planning.ref(padded), zero));
              }
            });
    PulledUp groups = predicates.divided(aggregate.input(), aggregate.withCalls(calls)::within);
    if (groups == null) {
      return null;
    }
    return Compute.of(
        new Join(JoinRelType.LEFT, outer, groups.body(), groups.conditions()), counts);
  }

  private Plan groupJoined(Plan outer, Aggregate aggregate) {
    int rowId = planning.newColumn("row_id", SqlTypeName.BIGINT);
    Aggregate padded = overPadding(new Numbered(outer, rowId), aggregate, newMarker(), planning);
    return new Aggregate(
        padded.input(), List.of(ImmutableBitSet.of(rowId)), outer.columns(), padded.calls());
  }

  private int newMarker() {
    return planning.newColumn("marker", SqlTypeName.BOOLEAN);
  }

  /**
   * An aggregate over a left join from outer rows to its input. A padded row counts for nothing:
   * its arguments and filters are NULL, {@code COUNT(*)} counts the marker instead, and a call that
   * keeps NULLs is filtered by it.
   */
  static Aggregate overPadding(Plan outer, Aggregate aggregate, int marker, Planning planning) {
    Map<Integer, RexNode> constants = new HashMap<>();
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    for (Map.Entry<Integer, AggregateCall> entry : aggregate.calls().entrySet()) {
      AggregateCall call = entry.getValue();
      List<Integer> arguments = new ArrayList<>(call.getArgList());
      if (arguments.isEmpty() && !call.hasFilter()) {
        arguments.add(marker);
      }
      if (AggregateTrait.KEEPS_NULLS.holdsFor(call) && !call.hasFilter()) {
        call = call.withFilter(marker);
      }
      // A separator or a fraction must stay a constant.
      for (int i = 1; i < arguments.size(); i++) {
        RexNode constant = constantIn(aggregate.input(), arguments.get(i));
        if (constant != null) {
          arguments.set(i, planning.columnFor(constant, constants));
        }
      }
      calls.put(entry.getKey(), call.withArgList(arguments));
    }
    Plan marked = Compute.of(aggregate.input(), Map.of(marker, planning.rex().makeLiteral(true)));
    Plan joined = Compute.of(new Join(JoinRelType.LEFT, outer, marked, List.of()), constants);
    return new Aggregate(joined, aggregate.sets(), aggregate.carried(), calls);
  }

  private static @Nullable RexNode constantIn(Plan plan, int column) {
    if (!(plan instanceof Compute compute)) {
      return null;
    }
    RexNode value = compute.definitions().get(column);
    if (value == null) {
      return constantIn(compute.input(), column);
    }
    return Expressions.columns(value).isEmpty() && Risk.isSafe(value) ? value : null;
  }
}
