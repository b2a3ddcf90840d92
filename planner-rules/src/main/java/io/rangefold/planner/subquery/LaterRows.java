package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.SameRows;
import io.rangefold.planner.plan.Simplifier;
import io.rangefold.planner.plan.Subplan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns "there is no later row" into a comparison with the latest, which can be found once for one
 * side of a join and not for each of its pairs.
 *
 * <pre>
 * AntiJoin(p(a, x), x.t &gt; b.t)           Filter(m IS NULL OR b.t IS NULL OR m &lt;= b.t)
 *   Join a, b                        =>      Join
 *   x                                          a, with m = (SELECT MAX(x.t) FROM x WHERE p)
 *                                              b
 * </pre>
 *
 * The original test stays above where it says more: where {@code x.t > b.t} is one way of being
 * later among several, and in {@code LEFT JOIN x ... WHERE x.id IS NULL}. That also keeps a pair
 * that has a later row whose id is NULL, so the filter lets those pass.
 */
final class LaterRows {
  private final Planning planning;

  LaterRows(Planning planning) {
    this.planning = planning;
  }

  /**
   * One way in which a row is later.
   *
   * @param bound has the row's key inside
   * @param others the conditions that it must meet as well
   * @param only whether there is no other way
   */
  private record Later(Comparison bound, List<RexNode> others, boolean only) {}

  /** Returns null if the anti join is of another kind. */
  @Nullable Plan ofAntiJoin(Join join) {
    return rewrite(join, List.of());
  }

  /** Returns null unless a filter keeps the rows in which a column of a left join is NULL. */
  @Nullable Plan ofLeftJoin(Join join, List<RexNode> filter) {
    ImmutableBitSet right = join.right().columns();
    List<RexNode> nullTests =
        filter.stream()
            .filter(test -> test.isA(SqlKind.IS_NULL) && Risk.isSafe(test))
            .filter(test -> Expressions.readsOnly(test, right))
            .toList();
    Plan fewer = nullTests.isEmpty() ? null : rewrite(join, nullTests);
    return fewer == null ? null : Filter.of(fewer, filter);
  }

  /**
   * Rewrites a join whose left rows are dropped if they have a match.
   *
   * @param harmless unless empty, the conditions of a match that does not drop its row
   */
  private @Nullable Plan rewrite(Join join, List<RexNode> harmless) {
    PulledUp rows = PulledUp.wholly(Filter.of(join.right(), join.conditions()));
    List<RexNode> exempt = rows == null ? null : Expressions.inline(harmless, rows.definitions());
    if (rows == null || exempt == null || !rows.isComplete()) {
      return null;
    }
    for (Later later : candidates(rows, join.left())) {
      Plan rewritten =
          later.only && harmless.isEmpty()
              ? latestOnly(join.left(), rows.body(), later, exempt, Map.of())
              : keepingJoin(join, rows, later, exempt);
      if (rewritten != null) {
        return rewritten;
      }
    }
    return null;
  }

  private @Nullable Plan keepingJoin(Join join, PulledUp rows, Later later, List<RexNode> exempt) {
    Subplan shared = new Subplan(rows.body());
    List<Integer> columns = rows.body().columns().asList();
    Projected copy = shared.readAgain(columns, planning);
    Map<Integer, RexNode> copies = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      copies.put(columns.get(i), planning.ref(copy.columns().get(i)));
    }
    Plan left = latestOnly(join.left(), copy.plan(), later, exempt, copies);
    return left == null
        ? null
        : join.with(left, withBody(join.right(), shared.read(columns)), join.conditions());
  }

  private static Plan withBody(Plan plan, Plan body) {
    return plan instanceof Filter || plan instanceof Compute
        ? plan.mapInputs(input -> withBody(input, body))
        : body;
  }

  /** In a join of a table with itself, the comparison of a column with its twin comes first. */
  private List<Later> candidates(PulledUp rows, Plan pairs) {
    List<Later> found = new ArrayList<>();
    for (RexNode condition : rows.conditions()) {
      List<RexNode> ways = Simplifier.operandsOf(SqlKind.OR, condition);
      for (RexNode way : ways) {
        Comparison bound = Comparison.of(way, rows.body().columns());
        if (bound != null && bound.isBound() && Risk.of(way).atMost(Risk.OVERFLOW)) {
          List<RexNode> others = new ArrayList<>(rows.conditions());
          others.remove(condition);
          RexNode implied =
              planning.canonical(call(bound.inside(), orEqual(bound), bound.outside()));
          others.removeIf(other -> planning.canonical(other).equals(implied));
          found.add(new Later(bound, others, ways.size() == 1));
        }
      }
    }
    found.sort(Comparator.comparing(later -> !comparesTwins(later.bound, rows.body(), pairs)));
    return found;
  }

  private boolean comparesTwins(Comparison bound, Plan rows, Plan pairs) {
    Map<Integer, RexNode> twins = SameRows.twins(pairs, rows, planning);
    return twins == null
        ? pairs.inputs().stream().anyMatch(input -> comparesTwins(bound, rows, input))
        : bound.kind() != orEqual(bound)
            && Expressions.replace(bound.inside(), twins).equals(bound.outside());
  }

  private static SqlKind orEqual(Comparison bound) {
    return bound.isLowerBound() ? SqlKind.GREATER_THAN_OR_EQUAL : SqlKind.LESS_THAN_OR_EQUAL;
  }

  /** The pairs that have no later row, and those that have one which is exempt. */
  private @Nullable Plan latestOnly(
      Plan pairs, Plan rows, Later later, List<RexNode> exempt, Map<Integer, RexNode> renaming) {
    Comparison bound = later.bound;
    RexNode own = bound.outside();
    Map<Integer, RexNode> arguments = new HashMap<>();
    int key = planning.columnFor(Expressions.replace(bound.inside(), renaming), arguments);
    AggregateCall extreme =
        Calls.of(
            bound.isLowerBound() ? SqlStdOperatorTable.MAX : SqlStdOperatorTable.MIN,
            planning.ref(key).getType(),
            key);
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    RexNode latest = add(extreme, calls);
    List<RexNode> passes = new ArrayList<>();
    passes.add(planning.call(IS_NULL, latest));
    passes.add(planning.call(IS_NULL, own));
    passes.add(call(latest, bound.kind().negateNullSafe(), own));
    if (!exempt.isEmpty()) {
      int filter =
          planning.columnFor(planning.and(Expressions.replace(exempt, renaming)), arguments);
      // An exempt row may be later in another way, of which its key says nothing.
      passes.add(
          later.only
              ? call(add(extreme.withFilter(filter), calls), bound.kind(), own)
              : add(
                  Calls.of(SqlStdOperatorTable.MAX, planning.ref(filter).getType(), filter),
                  calls));
    }
    Plan matches = Filter.of(rows, Expressions.replace(later.others, renaming));
    Plan subquery = new Aggregate(Compute.of(matches, arguments), ImmutableBitSet.of(), calls);
    Plan extended = new SubquerySinking(subquery, List.of(own), true).into(pairs);
    return extended == null
        ? null
        : Filter.of(extended, List.of(RexUtil.composeDisjunction(planning.rex(), passes)));
  }

  private RexNode add(AggregateCall call, Map<Integer, AggregateCall> calls) {
    int column = planning.newColumn("latest", call.getType());
    calls.put(column, call);
    return planning.ref(column);
  }

  private RexNode call(RexNode first, SqlKind comparison, RexNode second) {
    return planning.call(RexUtil.op(comparison), first, second);
  }
}
