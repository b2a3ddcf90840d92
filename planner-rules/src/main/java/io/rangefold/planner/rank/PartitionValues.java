package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MAX;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.MIN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.rangefold.planner.estimate.Estimate;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Calls;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Subplan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds each left row's first matches for each value of some right columns, as in "the latest
 * reading of each app". The left row is repeated for each value, which then is a key of the join.
 *
 * <pre>
 *                                          FirstMatches(b.k = a.k, b.t &lt;= a.t, b.app = app)
 * Join(b.k = a.k, b.t &lt;= a.t)                Join(k = a.k, m &lt;= a.t)
 *   a                                =&gt;        a
 *   b                                          Aggregate(k, app: m = MIN(t)) b
 *                                            b
 * </pre>
 *
 * With equalities and at most one bound, a left row gets just the values that it has a match for,
 * so it has no more copies than pairs. With any other condition, some copies may find no match.
 */
final class PartitionValues {
  /** The rows that a value must have, on average, to pay for the grouping and the second join. */
  private static final double MIN_ROWS_PER_VALUE = 4;

  /** Bounds the copies of a left row that may be made in vain. */
  private static final double MAX_UNCERTAIN_VALUES = 32;

  private final Join join;
  private final ImmutableBitSet columns;
  private final Planning planning;
  private final Subplan right;

  /** The join's equalities and bounds, with the right side inside. */
  private final List<Comparison> comparisons;

  /** The join's conditions on its left side alone. */
  private final List<RexNode> guards;

  /**
   * Prepares for an inner or left join.
   *
   * @param columns those of the right side by which the pairs are partitioned
   */
  PartitionValues(Join join, ImmutableBitSet columns, Planning planning) {
    this.join = join;
    this.columns = columns;
    this.planning = planning;
    right = new Subplan(join.right());
    List<RexNode> movable =
        join.conditions().stream().filter(each -> Risk.of(each).atMost(Risk.OVERFLOW)).toList();
    comparisons = movable.stream().map(this::asKeyOrBound).filter(Objects::nonNull).toList();
    guards =
        movable.stream()
            .filter(each -> Expressions.readsOnly(each, join.left().columns()))
            .toList();
  }

  private @Nullable Comparison asKeyOrBound(RexNode condition) {
    Comparison test = Comparison.of(condition, join.right().columns());
    return test != null && (test.isEquality() || test.isBound()) && Risk.isSafe(test.inside())
        ? test
        : null;
  }

  /** Whether each copy of a left row is sure to have a match. */
  private boolean isExact() {
    return comparisons.size() + guards.size() == join.conditions().size()
        && comparisons.stream().filter(Comparison::isBound).count() <= 1;
  }

  /**
   * Whether there should be far fewer copies than pairs. Values that can be equal and yet differ
   * never are.
   */
  boolean areFew(Estimator pessimistic) {
    if (planning.refs(columns).stream().anyMatch(ref -> Expressions.hasEqualTwins(ref.getType()))) {
      return false;
    }
    Estimate rows = pessimistic.of(join.right());
    List<RexNode> keys =
        comparisons.stream().filter(Comparison::isEquality).map(Comparison::inside).toList();
    if (MIN_ROWS_PER_VALUE * rows.groups(columns.union(Expressions.columns(keys))) > rows.rows()) {
      return false;
    }
    double values = rows.groups(columns);
    Estimator likely = new Estimator();
    return isExact()
        || (values <= MAX_UNCERTAIN_VALUES
            && likely.of(join).rows()
                >= MIN_ROWS_PER_VALUE * values * likely.of(join.left()).rows());
  }

  Plan firstMatches(TopK top) {
    Plan rows = right.read(join.right().columns());
    if (join.type() == JoinRelType.INNER || isExact()) {
      return ofCopies(join.left(), List.of(), rows, top);
    }
    // A row that has a match must not be padded for the values that have none, and one that has no
    // match must be padded only once.
    int exists = planning.newColumn("exists", SqlTypeName.BOOLEAN);
    Copy copy = copy();
    Plan marked =
        new Join(
            JoinRelType.LEFT_MARK,
            join.left(),
            copy.rows,
            Expressions.renumber(join.conditions(), copy.numbers),
            ImmutableBitSet.of(exists));
    Map<Integer, RexNode> marker = new HashMap<>();
    RexNode matched =
        planning.ref(planning.define("marker", planning.rex().makeLiteral(true), marker));
    RexNode hasMatch = planning.ref(exists);
    return Filter.of(
        ofCopies(marked, List.of(hasMatch), Compute.of(rows, marker), top),
        List.of(
            planning.call(OR, planning.call(NOT, hasMatch), planning.call(IS_NOT_NULL, matched))));
  }

  /**
   * Repeats the left rows for their values, and joins the copies.
   *
   * @param wanted the conditions on which a left row gets any value
   */
  private Plan ofCopies(Plan left, List<RexNode> wanted, Plan rows, TopK top) {
    Copy copy = copy();
    ImmutableBitSet.Builder keys = ImmutableBitSet.builder();
    List<RexNode> sameValue = new ArrayList<>();
    for (int column : columns) {
      int value = copy.numbers.applyAsInt(column);
      keys.set(value);
      sameValue.add(planning.call(IS_NOT_DISTINCT_FROM, planning.ref(column), planning.ref(value)));
    }
    Map<Integer, RexNode> definitions = new HashMap<>();
    Map<Integer, AggregateCall> extremes = new TreeMap<>();
    List<RexNode> conditions = Expressions.concat(wanted, guards);
    for (Comparison test : comparisons) {
      int column =
          planning.columnFor(Expressions.renumber(test.inside(), copy.numbers), definitions);
      if (test.isBound()) {
        AggregateCall extreme =
            Calls.of(test.isUpperBound() ? MIN : MAX, planning.ref(column).getType(), column);
        column = planning.copyOf(column);
        extremes.put(column, extreme);
      } else {
        keys.set(column);
      }
      conditions.add(planning.call(test.operator(), planning.ref(column), test.outside()));
    }
    Plan values = new Aggregate(Compute.of(copy.rows, definitions), keys.build(), extremes);
    Plan copies = join.with(left, values, conditions);
    return new FirstMatches(
        join.with(copies, rows, Expressions.concat(sameValue, join.conditions())), top);
  }

  /**
   * The right side, read again.
   *
   * @param numbers gives its columns their new numbers, and leaves any other
   */
  private record Copy(Plan rows, IntUnaryOperator numbers) {}

  private Copy copy() {
    ImmutableBitSet own = join.right().columns();
    Projected again = right.readAgain(own.asList(), planning);
    return new Copy(
        again.plan(),
        column -> own.get(column) ? again.columns().get(own.indexOf(column)) : column);
  }
}
