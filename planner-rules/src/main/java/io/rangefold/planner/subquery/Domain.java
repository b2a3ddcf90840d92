package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.COUNT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GROUPING;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.UnsupportedPlanException;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Unnests any subquery, after Neumann and Kemper: it is evaluated for all the distinct values of
 * its outer columns at once, each operator keeping those values apart, and then joined back.
 *
 * <pre>
 * DependentJoin(outer, q)  =>  Join(outer, q over Distinct(outer's values)) on the same values
 * </pre>
 *
 * The outer rows are computed once, so that both uses see the same values.
 */
final class Domain {
  private final Planning planning;
  private final Subplan outer;
  private final List<Integer> outerColumns;

  private Domain(Planning planning, Subplan outer, List<Integer> outerColumns) {

    this.planning = planning;
    this.outer = outer;
    this.outerColumns = outerColumns;
  }

  /** The domain of some columns of the outer rows. */
  private static Domain of(Plan rows, ImmutableBitSet read, Planning planning) {
    Plan spelled = Compute.of(rows, spellings(read, planning));
    return new Domain(
        planning,
        new Subplan(spelled),
        read.union(spelled.columns().except(rows.columns())).asList());
  }

  /**
   * Unnests a join.
   *
   * @param improve rewrites the subquery once it has become a join with the outer values
   */
  static Plan join(Join join, UnaryOperator<Plan> improve, Planning planning) {
    Domain domain = of(join.left(), Plans.outerColumns(join.right()), planning);
    List<Integer> values = domain.newColumns();
    return domain.joinBack(
        join, improve.apply(domain.push(join.right(), values)), values, join.conditions());
  }

  /**
   * Joins a subquery that must run only for the outer rows in which a guard is TRUE, and not at all
   * if there are none. It stays correlated with their values, and is then unnested as any other.
   */
  static Plan guarded(Join join, RexNode guard, Planning planning) {
    ImmutableBitSet read = Plans.outerColumns(Filter.of(join.right(), join.conditions()));
    Domain domain = of(join.left(), read.union(Expressions.columns(guard)), planning);
    List<Integer> values = domain.newColumns();
    Map<Integer, RexNode> renaming = domain.renaming(values);
    Plan matches =
        new Join(
            join.type().projectsRight() ? JoinRelType.INNER : JoinRelType.SEMI,
            Filter.of(domain.distinct(values), List.of(Expressions.replace(guard, renaming))),
            Plans.replaceOuter(join.right(), renaming),
            Expressions.replace(join.conditions(), renaming));
    return domain.joinBack(join, domain.ifReached(matches, guard), values, List.of());
  }

  /**
   * A semi join without a condition does not start its left input unless its right one has a row.
   */
  private Plan ifReached(Plan rows, RexNode guard) {
    Projected again = outer.readAgain(outerColumns, planning);
    Plan reached =
        Filter.of(again.plan(), List.of(Expressions.replace(guard, renaming(again.columns()))));
    return new Join(JoinRelType.SEMI, rows, reached, List.of());
  }

  private Plan joinBack(Join join, Plan results, List<Integer> values, List<RexNode> conditions) {
    return join.with(
        outer.read(outer.plan().columns()),
        results,
        Expressions.concat(same(outerColumns, values), conditions));
  }

  /** Text that keeps apart outer values which are equal but may give different results. */
  private static Map<Integer, RexNode> spellings(ImmutableBitSet columns, Planning planning) {
    Map<Integer, RexNode> spellings = new HashMap<>();
    RelDataType text = planning.nullable(planning.type(SqlTypeName.VARCHAR));
    for (RexNode value : planning.refs(columns)) {
      if (Expressions.hasEqualTwins(value.getType())) {
        RexNode spelling = planning.rex().makeAbstractCast(text, value, false);
        if (SqlTypeUtil.isNumeric(value.getType())) {
          RexNode zero = planning.rex().makeApproxLiteral(0.0, value.getType());
          spelling = planning.onlyIf(planning.call(EQUALS, value, zero), spelling);
        }
        planning.define("spelling", spelling, spellings);
      }
    }
    return spellings;
  }

  /** The plan's rows for every combination of outer values, which are in the given new columns. */
  private Plan push(Plan plan, List<Integer> values) {
    planning.checkCancelled();
    ImmutableBitSet keys = ImmutableBitSet.of(values);
    if (!Plans.outerColumns(plan).intersects(ImmutableBitSet.of(outerColumns))) {
      return new Join(JoinRelType.INNER, distinct(values), plan, List.of());
    } else if (plan instanceof Join join) {
      return pushIntoJoin(join, values);
    } else if (plan instanceof FirstMatches first) {
      return pushIntoFirstMatches(first, values);
    } else if (plan instanceof Positional operation) {
      return pushIntoBranches(
          operation.operator() instanceof RepeatUnion union
              ? new CorrelatedRecursion(planning, union, outerColumns).widen(operation)
              : checkKnown(operation),
          values);
    } else if (plan instanceof Aggregate aggregate) {
      return aggregate.hasEmptySet()
          ? withTotals(aggregate, values)
          : aggregate.within(push(aggregate.input(), values), keys);
    } else if (plan instanceof Window window) {
      return window.within(push(window.input(), values), keys, planning);
    } else if (plan instanceof Sort sort) {
      return sort.dropsRows() ? pushIntoLimit(sort, values) : push(sort.input(), values);
    }
    return Plans.replaceOwn(plan.mapInputs(input -> push(input, values)), renaming(values));
  }

  private Plan pushIntoLimit(Sort sort, List<Integer> values) {
    return Limits.beforeValues(sort) instanceof Compute late
        ? push(late, values)
        : Limits.within(sort, push(sort.input(), values), ImmutableBitSet.of(values), planning);
  }

  /** An aggregate that has a row even for outer values that match nothing. */
  private Plan withTotals(Aggregate correlated, List<Integer> values) {
    Aggregate aggregate = (Aggregate) Plans.replaceOuter(correlated, renaming(values));
    if (aggregate.isGlobal()) {
      return new Join(JoinRelType.INNER, distinct(values), aggregate, List.of());
    }
    int marker = planning.newColumn("marker", SqlTypeName.BOOLEAN);
    Aggregate padded =
        AggregateSubqueries.overPadding(distinct(values), aggregate, marker, planning);
    Map<Integer, AggregateCall> calls = new TreeMap<>(padded.calls());
    // The padded row makes a group in every set, but only the totals may keep it.
    RexNode nonEmpty = isPositive(COUNT, marker, calls);
    List<RexNode> total =
        aggregate.keys().asList().stream().map(key -> isPositive(GROUPING, key, calls)).toList();
    return Filter.of(
        padded.withCalls(calls).within(padded.input(), ImmutableBitSet.of(values)),
        List.of(planning.call(OR, nonEmpty, planning.and(total))));
  }

  private RexNode isPositive(SqlAggFunction function, int of, Map<Integer, AggregateCall> calls) {
    RelDataType type = planning.type(SqlTypeName.BIGINT);
    int result = planning.newColumn(function.getName(), type);
    calls.put(result, Calls.of(function, type, of));
    return planning.call(GREATER_THAN, planning.ref(result), planning.rex().makeZeroLiteral(type));
  }

  private Plan pushIntoJoin(Join join, List<Integer> values) {
    Map<Integer, RexNode> renaming = renaming(values);
    List<RexNode> conditions = Expressions.replace(join.conditions(), renaming);
    if (join.type() == JoinRelType.FULL) {
      return pushIntoBoth(join, values, (pairs, renamed) -> pairs);
    } else if (join.type() == JoinRelType.INNER
        && !join.isDependent()
        && !Plans.isCorrelated(join.left())) {
      return join.with(join.left(), push(join.right(), values), conditions);
    }
    // If the right input is correlated, it now depends on the left, and is unnested in its turn.
    return join.with(
        push(join.left(), values), Plans.replaceOuter(join.right(), renaming), conditions);
  }

  private Plan pushIntoFirstMatches(FirstMatches first, List<Integer> values) {
    Join join = first.pairs();
    if (first.padsLeft() || Plans.isCorrelated(join.right())) {
      return pushIntoBoth(
          join, values, (pairs, renamed) -> Plans.replaceOwn(first.of(pairs), renamed));
    }
    Join pairs = join.with(push(join.left(), values), join.right(), join.conditions());
    return Plans.replaceOwn(first.of(pairs), renaming(values));
  }

  /**
   * Gives each side of a join its own copy of the values.
   *
   * @param operator makes the join from its pairs, and from the columns that replace the outer ones
   */
  private Plan pushIntoBoth(
      Join join, List<Integer> values, BiFunction<Join, Map<Integer, RexNode>, Plan> operator) {
    List<Integer> left = newColumns();
    List<Integer> right = newColumns();
    List<RexNode> conditions =
        Expressions.concat(
            same(left, right), Expressions.replace(join.conditions(), renaming(left)));
    Map<Integer, RexNode> merged = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      merged.put(
          values.get(i), planning.coalesce(planning.ref(left.get(i)), planning.ref(right.get(i))));
    }
    Join pairs = join.with(push(join.left(), left), push(join.right(), right), conditions);
    return Compute.of(operator.apply(pairs, renaming(left)), merged);
  }

  private static Positional checkKnown(Positional operation) {
    if (!operation.isSetOperation()) {
      throw new UnsupportedPlanException(
          operation.operator().getRelTypeName() + " cannot refer to the columns of an outer query");
    }
    return operation;
  }

  private Plan pushIntoBranches(Positional operation, List<Integer> values) {
    List<Projected> branches = new ArrayList<>();
    for (Projected branch : operation.branches()) {
      List<Integer> own = newColumns();
      branches.add(
          new Projected(push(branch.plan(), own), Expressions.concat(branch.columns(), own)));
    }
    return new Positional(
        operation.operator(), branches, Expressions.concat(operation.outputs(), values));
  }

  private Plan distinct(List<Integer> values) {
    Map<Integer, Integer> sources = new TreeMap<>();
    for (int i = 0; i < values.size(); i++) {
      sources.put(values.get(i), outerColumns.get(i));
    }
    return new Aggregate(new Reuse(outer, sources), ImmutableBitSet.of(values), Map.of());
  }

  private List<Integer> newColumns() {
    return outerColumns.stream().map(planning::copyOf).toList();
  }

  private Map<Integer, RexNode> renaming(List<Integer> values) {
    Map<Integer, RexNode> renaming = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      renaming.put(outerColumns.get(i), planning.ref(values.get(i)));
    }
    return renaming;
  }

  private List<RexNode> same(List<Integer> left, List<Integer> right) {
    return IntStream.range(0, left.size())
        .mapToObj(
            i ->
                planning.call(
                    IS_NOT_DISTINCT_FROM, planning.ref(left.get(i)), planning.ref(right.get(i))))
        .toList();
  }
}
