package io.rangefold.planner.convert;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.AggregateTrait;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Imports one aggregate. */
final class AggregateImporter {
  private final Planning planning;
  private final Projected input;
  private final Map<Integer, RexNode> definitions = new HashMap<>();

  AggregateImporter(Planning planning, Projected input) {
    this.planning = planning;
    this.input = input;
  }

  Projected convert(LogicalAggregate aggregate) {
    Map<Integer, Integer> keys = new LinkedHashMap<>();
    for (int position : aggregate.getGroupSet()) {
      int column = input.columns().get(position);
      // Grouping sets pad each key by itself, even if two keys are one column.
      keys.put(position, aggregate.getGroupSets().size() == 1 ? column : copy(column));
    }
    List<Integer> columns = new ArrayList<>(keys.values());
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      String name = aggregate.getRowType().getFieldNames().get(columns.size());
      int column = planning.newColumn(name, call.getType());
      calls.put(column, call(call, keys));
      columns.add(column);
    }
    List<ImmutableBitSet> sets =
        aggregate.getGroupSets().stream().map(set -> set.permute(keys)).toList();
    // A total is one row, and a call that depends on the input's order now states it.
    Plan source = keys.isEmpty() ? Sort.unordered(input.plan()) : input.plan();
    Plan rows = Compute.of(source, definitions);
    return new Projected(new Aggregate(rows, sets, ImmutableBitSet.of(), calls), columns);
  }

  private int copy(int column) {
    return planning.define(planning.name(column), planning.ref(column), definitions);
  }

  private AggregateCall call(AggregateCall call, Map<Integer, Integer> keys) {
    boolean readsKeys = call.getAggregation().getKind() == SqlKind.GROUPING;
    List<RelFieldCollation> order = Importer.renumber(call.collation, input.columns());
    if (order.isEmpty() && !call.isDistinct() && AggregateTrait.ORDER_SENSITIVE.holdsFor(call)) {
      order = Sort.orderOf(input.plan());
    }
    return call.withArgList(
            call.getArgList().stream()
                .map(position -> readsKeys ? keys.get(position) : input.columns().get(position))
                .toList())
        .withFilter(call.hasFilter() ? filter(input.columns().get(call.filterArg)) : -1)
        .withCollation(RelCollations.of(order));
  }

  /** Drops a filter's IS TRUE, which would hide that it is NULL on a padded row. */
  private int filter(int column) {
    if (input.plan() instanceof Compute compute
        && compute.definitions().get(column) instanceof RexCall test
        && test.isA(SqlKind.IS_TRUE)) {
      return planning.define(planning.name(column), test.getOperands().get(0), definitions);
    }
    return column;
  }
}
