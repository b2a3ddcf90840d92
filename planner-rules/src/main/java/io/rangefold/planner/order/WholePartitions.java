package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Computes aggregates over whole partitions by grouping, which spares the sort.
 *
 * <pre>
 * Window(s = SUM(x) OVER (PARTITION BY k))      Join(k IS NOT DISTINCT FROM k')
 *   rows                                    ->    rows
 *                                                 Aggregate(k': s = SUM(x'))
 *                                                   rows
 * </pre>
 *
 * The rows are computed once. Few rows are sooner sorted than a join is planned, and are left.
 */
public final class WholePartitions {
  private static final int MIN_ROWS = 10_000;

  private final Planning planning;
  private final Estimator estimator = new Estimator();

  public WholePartitions(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    Plan rewritten = plan.mapInputs(this::apply);
    return rewritten instanceof Window window
            && window.coversPartitions()
            && estimator.of(window.input()).rows() >= MIN_ROWS
        ? asJoin(window)
        : rewritten;
  }

  private Plan asJoin(Window window) {
    Subplan rows = new Subplan(window.input());
    List<Integer> used = window.uses().asList();
    Projected again = rows.readAgain(used, planning);
    Map<Integer, RexNode> copies = new HashMap<>();
    for (int i = 0; i < used.size(); i++) {
      copies.put(used.get(i), planning.ref(again.columns().get(i)));
    }
    Map<Integer, RexNode> constants = new HashMap<>();
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    window.calls().forEach((column, call) -> calls.put(column, grouped(call, copies, constants)));
    List<RexNode> keys = planning.refs(window.partitionKeys());
    List<RexNode> groupKeys = Expressions.replace(keys, copies);
    List<RexNode> same = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      same.add(
          planning.call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, keys.get(i), groupKeys.get(i)));
    }
    Plan groups =
        new Aggregate(Compute.of(again.plan(), constants), Expressions.columns(groupKeys), calls);
    return new Join(JoinRelType.INNER, rows.read(window.input().columns()), groups, same);
  }

  private AggregateCall grouped(
      RexOver call, Map<Integer, RexNode> copies, Map<Integer, RexNode> constants) {
    Integer[] arguments =
        Expressions.replace(call.getOperands(), copies).stream()
            .map(argument -> planning.columnFor(argument, constants))
            .toArray(Integer[]::new);
    return Calls.of(call.getAggOperator(), call.getType(), arguments)
        .withDistinct(call.isDistinct());
  }
}
