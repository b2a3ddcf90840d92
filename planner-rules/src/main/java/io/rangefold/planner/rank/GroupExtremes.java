package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Extremes;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Ranks;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.SameRows;
import io.rangefold.planner.plan.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the pairs of a join where a query keeps those that have their group's least or greatest
 * value, so that {@link RankedPairs} can leave the others out.
 *
 * <pre>
 * Join(k = k', x = m)
 *   pairs                                          Filter(n &lt;= 1, k and x are not NULL)
 *   Aggregate(k': m = MAX(x'))(pairs)        =>      Window(n = RANK() by k, ordered by x DESC)
 *                                                      pairs
 * Filter(x = m)
 *   Window(m = MAX(x) by k)(pairs)           =>    the same, but k may be NULL
 * </pre>
 *
 * Other rows are left as they are, since grouping is quicker than ranking.
 */
public final class GroupExtremes {
  private final Planning planning;
  private final RankedPairs rankedPairs;

  public GroupExtremes(Planning planning) {
    this.planning = planning;
    this.rankedPairs = new RankedPairs(planning);
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    Plan rewritten = plan.mapInputs(this::apply);
    Plan ranked = null;
    if (rewritten instanceof Filter filter && filter.input() instanceof Window window) {
      ranked = comparedWithWindow(window, filter.conditions());
    } else if (rewritten instanceof Join join && join.type() == JoinRelType.SEMI) {
      ranked = joinedBack(join.left(), join.right(), join.conditions());
    } else if (rewritten instanceof Join join && join.type() == JoinRelType.INNER) {
      ranked = joinedBack(join.left(), join.right(), join.conditions());
      ranked = ranked != null ? ranked : joinedBack(join.right(), join.left(), join.conditions());
    }
    return ranked == null ? rewritten : ranked;
  }

  private @Nullable Plan comparedWithWindow(Window window, List<RexNode> conditions) {
    if (window.calls().size() != 1 || !window.coversPartitions()) {
      return null;
    }
    int extreme = window.defines().nth(0);
    RexOver call = window.calls().values().iterator().next();
    TopK top = Extremes.rowsAt(call.getOperator(), call.getOperands());
    return top == null
        ? null
        : ranked(
            window.input(),
            window.partitionKeys(),
            top,
            Map.of(extreme, top.values().get(0)),
            conditions);
  }

  private @Nullable Plan joinedBack(Plan rows, Plan groups, List<RexNode> conditions) {
    if (!(groups instanceof Aggregate aggregate)
        || aggregate.sets().size() != 1
        || aggregate.isGlobal()
        || aggregate.calls().size() != 1) {
      return null;
    }
    Map<Integer, RexNode> twins = SameRows.twins(rows, aggregate.input(), planning);
    if (twins == null) {
      return rows instanceof Filter filter
          ? joinedBack(filter.input(), groups, Expressions.concat(filter.conditions(), conditions))
          : null;
    }
    TopK own = Extremes.rowsAt(aggregate.calls().values().iterator().next(), planning);
    if (own == null || !twins.keySet().containsAll(aggregate.uses().asSet())) {
      return null;
    }
    TopK top = own.mapValues(value -> Expressions.replace(value, twins));
    Map<Integer, RexNode> values = new HashMap<>(twins);
    values.keySet().retainAll(aggregate.keys().asSet());
    ImmutableBitSet keys = Expressions.columns(List.copyOf(values.values()));
    values.put(aggregate.defines().nth(0), top.values().get(0));
    return ranked(rows, keys, top, values, conditions);
  }

  /**
   * The rows at the extreme of each group that meet the conditions. Returns null unless those say
   * that each of a group's columns equals its value in the row.
   */
  private @Nullable Plan ranked(
      Plan rows,
      ImmutableBitSet keys,
      TopK top,
      Map<Integer, RexNode> values,
      List<RexNode> conditions) {
    List<RexNode> remaining = new ArrayList<>(planning.canonical(conditions));
    for (Map.Entry<Integer, RexNode> entry : values.entrySet()) {
      RexNode column = planning.ref(entry.getKey());
      RexNode value = entry.getValue();
      if (remaining.remove(planning.call(EQUALS, column, value))) {
        remaining.add(0, planning.call(IS_NOT_NULL, value));
      } else if (!remaining.remove(planning.call(IS_NOT_DISTINCT_FROM, column, value))) {
        return null;
      }
    }
    if (!arePairs(rows, keys, top)) {
      return null;
    }
    int rank = planning.newColumn("rank", SqlTypeName.BIGINT);
    Plan window =
        new Window(
            rows, Map.of(rank, Ranks.over(SqlStdOperatorTable.RANK, keys, top.order(), planning)));
    RexNode first =
        planning.call(EQUALS, planning.ref(rank), planning.rex().makeBigintLiteral(BigDecimal.ONE));
    return Compute.of(
        Filter.of(
            window, Expressions.concat(List.of(first), Expressions.replace(remaining, values))),
        values);
  }

  private boolean arePairs(Plan rows, ImmutableBitSet keys, TopK top) {
    if (!(rows instanceof Reuse reuse)) {
      return rankedPairs.reduce(rows, keys, top) != null;
    }
    Map<Integer, RexNode> sources = new HashMap<>();
    reuse.sources().forEach((column, source) -> sources.put(column, planning.ref(source)));
    return arePairs(new Compute(reuse.subplan().plan(), sources), keys, top);
  }
}
