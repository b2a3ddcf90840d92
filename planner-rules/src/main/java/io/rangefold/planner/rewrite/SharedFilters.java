package io.rangefold.planner.rewrite;

import com.google.common.collect.Lists;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Keeps out of a subplan the rows that all its readers reject. Each reader keeps its own filter.
 *
 * <pre>
 * Filter(k = 1) Reuse s                 Filter(k = 1) Reuse s
 * Filter(k = 2, x &gt; 5) Reuse s    =>    Filter(k = 2, x &gt; 5) Reuse s
 * s: rows                               s: Filter(k = 1 OR (k = 2 AND x &gt; 5)) rows
 * </pre>
 *
 * A condition that may fail, or is volatile, stays with its reader alone.
 */
public final class SharedFilters {
  private final Planning planning;

  /** For each subplan, what each reader that has been seen demands of its rows. */
  private final Map<Subplan, List<RexNode>> demands = new HashMap<>();

  public SharedFilters(Planning planning) {
    this.planning = planning;
  }

  /** Rewrites the subplans of an uncorrelated plan whose filters have been pushed down. */
  public void apply(Plan plan) {
    collect(plan, List.of());
    for (Subplan subplan : Lists.reverse(List.copyOf(Plans.readers(plan).keySet()))) {
      List<RexNode> wanted = demands.getOrDefault(subplan, List.of());
      if (!subplan.isMaterialized() && !Table.isRepeatable(subplan.plan()) && !wanted.isEmpty()) {
        List<RexNode> any =
            planning.simplifier().conjuncts(RexUtil.composeDisjunction(planning.rex(), wanted));
        subplan.rewrite(
            rows ->
                any.isEmpty() ? rows : new FilterPushdown(planning).apply(Filter.of(rows, any)));
      }
      collect(subplan.plan(), List.of());
    }
  }

  private void collect(Plan plan, List<RexNode> above) {
    if (plan instanceof Reuse reader) {
      Map<Integer, RexNode> sources = new HashMap<>();
      reader.sources().forEach((column, source) -> sources.put(column, planning.ref(source)));
      List<RexNode> safe = above.stream().filter(Risk::isSafe).toList();
      demands
          .computeIfAbsent(reader.subplan(), subplan -> new ArrayList<>())
          .add(planning.and(Expressions.replace(safe, sources)));
    }
    for (Plan input : plan.inputs()) {
      collect(input, plan instanceof Filter filter ? filter.conditions() : List.of());
    }
  }
}
