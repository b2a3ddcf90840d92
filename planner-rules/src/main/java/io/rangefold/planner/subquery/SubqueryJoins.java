package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.ANY_VALUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_FALSE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MAX;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Uniqueness;
import io.rangefold.planner.plan.UnsupportedPlanException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Joins subqueries to the rows for which they are evaluated, and gives back expressions over the
 * joins' columns. A join's right input stays correlated until {@link Unnesting}.
 *
 * <pre>
 * EXISTS q       mark join to q
 * x IN q         mark(x = y) OR (mark(x or y is NULL) AND NULL)
 * (q)            left join to q, or to its first value and its count of rows
 * </pre>
 */
public final class SubqueryJoins {
  private final Planning planning;
  private final OuterRows rows;
  private final SubqueryGuards guards;

  public SubqueryJoins(Planning planning, OuterRows rows) {
    this.planning = planning;
    this.rows = rows;
    this.guards = new SubqueryGuards(planning, rows);
  }

  /**
   * The value of a subquery.
   *
   * @param operands those of IN or SOME
   * @param query makes the subquery's plan, with new columns each time
   * @param twoValued whether FALSE will do for unknown
   */
  public RexNode valueOf(
      RexSubQuery call, List<RexNode> operands, Supplier<Projected> query, boolean twoValued) {
    return switch (call.getKind()) {
      case SCALAR_QUERY -> scalar(query.get());
      case EXISTS ->
          tested(
              () -> new Projected(withoutLimit(query.get().plan()), List.of()),
              (first, again) -> mark(first.plan(), List.of()));
      case IN, SOME -> {
        List<RexNode> values = operands.stream().map(this::evaluated).toList();
        yield tested(query, (first, again) -> quantified(call, values, first, again, twoValued));
      }
      default ->
          throw new UnsupportedPlanException(call.getOperator() + " subqueries are not supported");
    };
  }

  private RexNode scalar(Projected query) {
    if (Uniqueness.isUnique(query.plan(), ImmutableBitSet.of())) {
      return ofOneRow(query, row -> row.get(0));
    }
    int value = query.columns().get(0);
    int first = planning.copyOf(value);
    int count = planning.newColumn("count", SqlTypeName.BIGINT);
    Map<Integer, AggregateCall> calls = new TreeMap<>();
    calls.put(first, Calls.of(ANY_VALUE, planning.ref(first).getType(), value));
    calls.put(count, Calls.of(COUNT, planning.type(SqlTypeName.BIGINT)));
    Plan summary = new Aggregate(query.plan(), ImmutableBitSet.of(), calls);
    Function<List<RexNode>, RexNode> only =
        row ->
            planning.onlyIf(
                planning.call(planning.evaluation().singleRow(), row.get(1)), row.get(0));
    if (!SubqueryGuards.canAttempt(summary)) {
      return ofOneRow(new Projected(summary, List.of(first, count)), only);
    }
    // Outside the attempt, the check would keep a condition from becoming a join's key or bound.
    Map<Integer, RexNode> check = new HashMap<>();
    int checked = planning.define("value", only.apply(planning.refs(List.of(first, count))), check);
    return scalar(new Projected(Compute.of(summary, check), List.of(checked)));
  }

  /** Joins a subquery that has at most one row, and computes a value from its columns. */
  private RexNode ofOneRow(Projected query, Function<List<RexNode>, RexNode> value) {
    boolean deferred = guards.defersFailure(query.plan(), /* oneValue= */ true);
    Projected row = deferred ? guards.attempt(query) : query;
    Plan guarded = guards.apply(row.plan(), /* oneValue= */ true);
    JoinRelType type = Uniqueness.isExactlyOneRow(guarded) ? JoinRelType.INNER : JoinRelType.LEFT;
    rows.extend(outer -> new Join(type, outer, guarded, List.of()));
    RexNode result = value.apply(planning.refs(row.columns()));
    return deferred ? guards.unlessFailed(Util.last(row.columns()), result) : result;
  }

  /** Applies a test to a subquery's rows, and to a maker of further copies of them. */
  private RexNode tested(
      Supplier<Projected> query, BiFunction<Projected, Supplier<Projected>, RexNode> test) {
    Projected first = query.get();
    if (!guards.defersFailure(first.plan(), /* oneValue= */ false)) {
      return test.apply(first, query);
    }
    Projected attempt = guards.attempt(first);
    Subplan shared = new Subplan(attempt.plan());
    int error = Util.last(attempt.columns());
    int worst = planning.copyOf(error);
    Plan failure =
        new Aggregate(
            shared.read(List.of(error)),
            ImmutableBitSet.of(),
            Map.of(worst, Calls.of(MAX, planning.ref(error).getType(), error)));
    rows.extend(outer -> new Join(JoinRelType.INNER, outer, failure, List.of()));
    Supplier<Projected> again = () -> shared.readAgain(Util.skipLast(attempt.columns()), planning);
    return guards.unlessFailed(worst, test.apply(again.get(), again));
  }

  private static Plan withoutLimit(Plan plan) {
    if (plan instanceof Compute) {
      return withoutLimit(plan.inputs().get(0));
    }
    return plan instanceof Sort sort
            && sort.offset() == null
            && sort.maxRows() >= 1
            && Double.isFinite(sort.maxRows())
        ? sort.input()
        : plan;
  }

  /**
   * An operand as the join may evaluate it: only where it is reached, and once if it is volatile.
   */
  private RexNode evaluated(RexNode operand) {
    return Risk.of(operand) == Risk.VOLATILE ? rows.once(operand) : rows.guarded(operand);
  }

  private RexNode quantified(
      RexSubQuery call,
      List<RexNode> operands,
      Projected query,
      Supplier<Projected> again,
      boolean twoValued) {
    SqlOperator comparison =
        call.getOperator() instanceof SqlQuantifyOperator some
            ? RelOptUtil.op(some.comparisonKind, EQUALS)
            : EQUALS;
    Projected first = query;
    if (twoValued || !call.getType().isNullable()) {
      return mark(first.plan(), compare(comparison, operands, first));
    }
    Projected second;
    if (Plans.isCorrelated(first.plan())) {
      second = again.get();
    } else {
      Subplan shared = new Subplan(first.plan());
      first = new Projected(shared.read(first.columns()), first.columns());
      second = shared.readAgain(first.columns(), planning);
    }
    RexNode matched = mark(first.plan(), compare(comparison, operands, first));
    RexNode unknown = planning.nullOf(matched.getType());
    return planning.call(OR, matched, planning.call(AND, undecided(operands, second), unknown));
  }

  private List<RexNode> compare(SqlOperator comparison, List<RexNode> operands, Projected query) {
    return IntStream.range(0, operands.size())
        .mapToObj(
            i -> planning.call(comparison, operands.get(i), planning.ref(query.columns().get(i))))
        .toList();
  }

  /**
   * Whether some row's comparison is unknown. "Either side has a NULL" is written as an inequality,
   * so that it is a range to look up and not a test of every pair.
   */
  private RexNode undecided(List<RexNode> operands, Projected query) {
    Map<Integer, RexNode> flags = new HashMap<>();
    int incomplete = planning.define("has_null", hasNull(planning.refs(query.columns())), flags);
    Plan flagged = Compute.of(query.plan(), flags);
    List<RexNode> conditions = new ArrayList<>();
    if (operands.size() > 1) {
      compare(EQUALS, operands, query).forEach(c -> conditions.add(planning.call(IS_NOT_FALSE, c)));
    } else if (!Plans.isCorrelated(query.plan())) {
      AggregateCall worst = Calls.of(MAX, planning.ref(incomplete).getType(), incomplete);
      incomplete = planning.copyOf(incomplete);
      flagged = new Aggregate(flagged, ImmutableBitSet.of(), Map.of(incomplete, worst));
    }
    RexNode complete = asInteger(planning.and(apply(IS_NOT_NULL, operands)));
    conditions.add(0, planning.call(GREATER_THAN_OR_EQUAL, planning.ref(incomplete), complete));
    return mark(flagged, conditions);
  }

  private RexNode hasNull(List<RexNode> values) {
    return asInteger(RexUtil.composeDisjunction(planning.rex(), apply(IS_NULL, values)));
  }

  private List<RexNode> apply(SqlOperator test, List<RexNode> values) {
    return values.stream().map(value -> planning.call(test, value)).toList();
  }

  private RexNode asInteger(RexNode condition) {
    return planning.rex().makeAbstractCast(planning.type(SqlTypeName.INTEGER), condition, false);
  }

  private RexNode mark(Plan query, List<RexNode> conditions) {
    int mark = planning.newColumn("exists", SqlTypeName.BOOLEAN);
    Plan guarded = guards.apply(query, /* oneValue= */ false);
    rows.extend(
        outer ->
            new Join(JoinRelType.LEFT_MARK, outer, guarded, conditions, ImmutableBitSet.of(mark)));
    return planning.ref(mark);
  }
}
