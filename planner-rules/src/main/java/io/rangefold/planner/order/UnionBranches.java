package io.rangefold.planner.order;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates each branch of a UNION ALL by itself if one of them has many pairs, so that it folds.
 *
 * <pre>
 * Aggregate(by k, COUNT(*))            Aggregate(by k, SUM(n))
 *   UnionAll                    =>       UnionAll
 *     Join(a.x &lt; b.x)                      Aggregate(by k, n = COUNT(*)) Join(a.x &lt; b.x)
 *     c                                    Aggregate(by k, n = COUNT(*)) c
 * </pre>
 */
public final class UnionBranches {
  private final Planning planning;
  private final Growth growth = new Growth();

  public UnionBranches(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    Plan divided =
        plan instanceof Aggregate aggregate && aggregate.sets().size() == 1
            ? divide(aggregate)
            : null;
    return (divided == null ? plan : divided).mapInputs(this::apply);
  }

  private @Nullable Plan divide(Aggregate aggregate) {
    Plan rows = aggregate.input();
    while (rows instanceof Compute compute) {
      rows = compute.input();
    }
    if (!(rows instanceof Positional union)
        || !union.isUnionAll()
        || union.inputs().stream().noneMatch(growth::multiplies)) {
      return null;
    }
    TwoStages stages = new TwoStages(aggregate, planning);
    if (!aggregate.calls().entrySet().stream()
        .allMatch(call -> stages.addEarly(call.getKey(), call.getValue()))) {
      return null;
    }
    Aggregate first = stages.first(aggregate.input(), aggregate.keys());
    Map<Integer, RexNode> values = overUnion(first);
    if (values == null) {
      return null;
    }
    List<Integer> outputs = first.columns().asList();
    List<Projected> branches =
        union.branches().stream()
            .map(branch -> grouped(first, values, union, branch, outputs))
            .toList();
    return stages.second(new Positional(union.operator(), branches, outputs));
  }

  /** The columns that an aggregate reads, as expressions over the rows beneath its projections. */
  private @Nullable Map<Integer, RexNode> overUnion(Aggregate aggregate) {
    Map<Integer, RexNode> values = new TreeMap<>();
    for (int column : aggregate.uses()) {
      RexNode value = planning.ref(column);
      for (Plan rows = aggregate.input();
          value != null && rows instanceof Compute compute;
          rows = compute.input()) {
        value = Expressions.inline(value, compute.definitions());
      }
      if (value == null) {
        return null;
      }
      values.put(column, value);
    }
    return values;
  }

  private Projected grouped(
      Aggregate model,
      Map<Integer, RexNode> values,
      Positional union,
      Projected branch,
      List<Integer> outputs) {
    Map<Integer, RexNode> sources = new HashMap<>();
    for (int i = 0; i < branch.columns().size(); i++) {
      sources.put(union.outputs().get(i), planning.ref(branch.columns().get(i)));
    }
    Map<Integer, RexNode> definitions = new HashMap<>();
    Map<Integer, Integer> numbers = new HashMap<>();
    values.forEach(
        (column, value) ->
            numbers.put(
                column, planning.columnFor(Expressions.replace(value, sources), definitions)));
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    model
        .calls()
        .forEach(
            (column, call) ->
                calls.put(
                    numbers.computeIfAbsent(column, planning::copyOf),
                    Calls.renumber(call, numbers)));
    Plan groups =
        new Aggregate(Compute.of(branch.plan(), definitions), model.keys().permute(numbers), calls);
    return new Projected(groups, outputs.stream().map(numbers::get).toList());
  }
}
