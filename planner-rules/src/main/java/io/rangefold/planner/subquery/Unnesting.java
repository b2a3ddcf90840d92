package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_TRUE;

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
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.rewrite.FilterPushdown;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Removes correlation, outermost subquery first. The correlated conditions are pulled up, and what
 * is left of the subquery decides the method:
 *
 * <pre>
 * nothing correlated            one join, with the pulled up conditions
 * UNNEST or a series            {@link LateralExpansion}
 * an aggregate without keys     {@link AggregateSubqueries}
 * ORDER BY and LIMIT            {@link LimitedRows}
 * a join of those with one row  each of them in turn
 * anything else                 {@link Domain}
 * </pre>
 */
public final class Unnesting {
  private final Planning planning;
  private final PredicatePullUp predicates;
  private final AggregateSubqueries aggregates;
  private final boolean topK;

  /**
   * Prepares for one query.
   *
   * @param topK false to make no top-k joins, and so to rank all the pairs of a limit
   */
  public Unnesting(Planning planning, boolean topK) {
    this.planning = planning;
    this.predicates = new PredicatePullUp(planning);
    this.aggregates = new AggregateSubqueries(planning, predicates);
    this.topK = topK;
  }

  public Plan apply(Plan plan) {
    planning.checkCancelled();
    return plan instanceof Join join && join.isDependent()
        ? apply(unnest(join))
        : plan.mapInputs(this::apply);
  }

  private Plan unnest(Join join) {
    RexCall marker = SubqueryGuards.markerOf(join.right(), planning);
    if (marker != null) {
      return guarded(join, (Filter) join.right(), marker);
    }
    Plan expanded = new LateralExpansion(planning).apply(join);
    if (expanded != null) {
      return expanded;
    }
    PulledUp pulled = predicates.pullUp(Filter.of(join.right(), join.conditions()));
    if (pulled.isComplete()) {
      return plainJoin(join, pulled);
    }
    Plan firstMatches = topKJoin(join, pulled);
    if (firstMatches != null) {
      return firstMatches;
    }
    PulledUp row = withOnlyRow(join.left(), pulled);
    return row == null
        ? Domain.join(withOuterChoices(join), this::withTopK, planning)
        : fromOneRow(join, row);
  }

  /** The subqueries within a subquery now pick among the pairs of a join. */
  private Plan withTopK(Plan rows) {
    return topK
        ? new ExtremeSubqueries(planning).apply(new FilterPushdown(planning).apply(rows))
        : rows;
  }

  private Plan guarded(Join join, Filter marked, RexCall marker) {
    Plan subquery =
        Filter.of(
            marked.input(),
            marked.conditions().stream().filter(each -> !each.equals(marker)).toList());
    return Domain.guarded(
        join.with(join.left(), subquery, join.conditions()), marker.getOperands().get(0), planning);
  }

  /**
   * Computes a subquery's tests of the outer row beforehand, since they have fewer values than the
   * columns that they read.
   */
  private Join withOuterChoices(Join join) {
    ImmutableBitSet outer = join.left().columns();
    Map<Integer, RexNode> definitions = new HashMap<>();
    Map<RexNode, Integer> columns = new HashMap<>();
    RexShuttle hoist =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            ImmutableBitSet read =
                call.isA(SqlKind.CASE) || SqlTypeUtil.isBoolean(call.getType())
                    ? Expressions.columns(call)
                    : ImmutableBitSet.of();
            return !read.isEmpty() && outer.contains(read) && Risk.isSafe(call)
                ? planning.ref(
                    columns.computeIfAbsent(
                        call, key -> planning.define("expr", call, definitions)))
                : super.visitCall(call);
          }
        };
    Plan subquery = Plans.mapExpressions(join.right(), hoist::apply);
    return join.with(Compute.of(join.left(), definitions), subquery, join.conditions());
  }

  private Plan plainJoin(Join join, PulledUp pulled) {
    if (join.type() != JoinRelType.LEFT) {
      Plan joined = join.with(join.left(), pulled.body(), pulled.conditions());
      return join.type().projectsRight() ? Compute.of(joined, pulled.definitions()) : joined;
    }
    Marked right = Marked.of(pulled, planning);
    Plan joined = join.with(join.left(), right.rows(), pulled.conditions());
    return right.compute(joined, pulled.definitions(), planning);
  }

  private @Nullable LimitedRows limited(Plan subquery) {
    return topK ? LimitedRows.of(subquery, predicates, planning) : null;
  }

  /** Returns null unless the subquery has a limit, after which no row of a left join is dropped. */
  private @Nullable Plan topKJoin(Join join, PulledUp pulled) {
    boolean inner = join.type() == JoinRelType.INNER;
    boolean left = join.type() == JoinRelType.LEFT && pulled.conditions().isEmpty();
    LimitedRows limited = inner || left ? limited(pulled.body()) : null;
    if (limited == null) {
      return null;
    }
    Marked right = Marked.of(limited.rows(), planning);
    PulledUp joined =
        limited
            .joinedTo(join.left(), join.type(), right.rows())
            .then(pulled.conditions(), pulled.definitions());
    if (joined == null) {
      return null;
    }
    return inner ? joined.toPlan() : right.compute(joined.body(), joined.definitions(), planning);
  }

  /**
   * The outer rows, each once, with the columns of the only row that a subquery might give for it.
   * The conditions say whether it does. Returns null unless the subquery is of such a kind.
   */
  private @Nullable PulledUp withOnlyRow(Plan outer, PulledUp subquery) {
    PulledUp row = withOnlyRow(outer, subquery.body());
    return row == null ? null : row.then(subquery.conditions(), subquery.definitions());
  }

  private @Nullable PulledUp withOnlyRow(Plan outer, Plan body) {
    if (body instanceof Aggregate aggregate && aggregate.isGlobal()) {
      return new PulledUp(aggregates.extend(outer, aggregate));
    } else if (body instanceof Join join
        && join.type() == JoinRelType.INNER
        && !join.isDependent()) {
      return withBothRows(outer, join);
    }
    LimitedRows limited = limited(body);
    if (limited == null || !limited.top().keepsAtMostOne()) {
      return null;
    }
    Marked right = Marked.of(limited.rows(), planning);
    return limited
        .joinedTo(outer, JoinRelType.LEFT, right.rows())
        .then(List.of(right.matched()), Map.of());
  }

  private @Nullable PulledUp withBothRows(Plan outer, Join join) {
    PulledUp left = withOnlyRow(outer, predicates.pullUp(join.left()));
    PulledUp right =
        left == null ? null : withOnlyRow(left.body(), predicates.pullUp(join.right()));
    if (left == null || right == null) {
      return null;
    }
    PulledUp both =
        new PulledUp(right.body(), left.conditions(), left.definitions())
            .then(right.conditions(), right.definitions());
    return both == null ? null : both.then(join.conditions(), Map.of());
  }

  /** Finishes a join whose left rows already carry their one candidate for a match. */
  private Plan fromOneRow(Join join, PulledUp row) {
    RexNode matched = planning.and(row.conditions());
    if (join.type() == JoinRelType.ANTI) {
      return Filter.of(row.body(), List.of(planning.call(IS_NOT_TRUE, matched)));
    } else if (join.type() == JoinRelType.LEFT_MARK) {
      return Compute.of(row.body(), Map.of(join.defines().nth(0), planning.call(IS_TRUE, matched)));
    } else if (join.type() != JoinRelType.LEFT || row.conditions().isEmpty()) {
      return row.toPlan();
    }
    return padded(join.left().columns(), row, matched);
  }

  /** Sets the subquery's columns to NULL where its row is no match. */
  private Plan padded(ImmutableBitSet outer, PulledUp pulled, RexNode matched) {
    Plan rows = pulled.body();
    Map<Integer, RexNode> flag = new HashMap<>();
    int isMatch = planning.define("matched", matched, flag);
    // Reading the rows as a subplan frees the subquery's column numbers for their padded values.
    Map<Integer, Integer> sources = new TreeMap<>();
    outer.set(isMatch).forEach(column -> sources.put(column, column));
    Map<Integer, RexNode> values = new HashMap<>();
    for (int column : rows.columns().except(outer)) {
      int unpadded = planning.copyOf(column);
      sources.put(unpadded, column);
      values.put(column, planning.ref(unpadded));
    }
    Map<Integer, RexNode> definitions = new HashMap<>(pulled.definitions());
    definitions.replaceAll((column, value) -> Expressions.replace(value, values));
    definitions.putAll(values);
    definitions.replaceAll((column, value) -> planning.onlyIf(planning.ref(isMatch), value));
    return Compute.of(new Reuse(new Subplan(Compute.of(rows, flag)), sources), definitions);
  }
}
