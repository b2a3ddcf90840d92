package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Extremes;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.SameRows;
import io.rangefold.planner.plan.Simplifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A join whose left rows carry the least or greatest value among some rows of its own right side.
 * If the join asks for the rows that have that value, it is a top-k join that keeps ties.
 *
 * <pre>
 * Join(b.k = a.k, b.t = m)                                FirstMatches(b.k = a.k, b.t &lt;= a.t;
 *   a, with m = (SELECT MAX(x.t) FROM b x           =>                 1 with ties by b.t DESC)
 *                WHERE x.k = a.k AND x.t &lt;= a.t)            a
 *   b                                                       b
 * </pre>
 *
 * All expressions are over the columns of a and b.
 *
 * @param outer the left rows without the subquery
 * @param wanted the subquery's conditions
 * @param filters those of the right side
 * @param conditions those of the join
 */
record OwnExtreme(
    Join join,
    Plan outer,
    RexInputRef extreme,
    TopK top,
    List<RexNode> wanted,
    List<RexNode> filters,
    List<RexNode> conditions) {

  /** Returns null if an inner or left join is of another kind. */
  static @Nullable OwnExtreme of(Join join, Planning planning) {
    if (!(join.left() instanceof Join carrier)
        || carrier.type() != JoinRelType.INNER
        || !carrier.conditions().isEmpty()
        || !(carrier.right() instanceof Aggregate subquery)
        || !subquery.isGlobal()
        || subquery.calls().isEmpty()
        || !carrier.isDependent()
        || join.isDependent()) {
      return null;
    }
    int extreme = subquery.defines().nth(0);
    TopK top = Extremes.rowsAt(Objects.requireNonNull(subquery.calls().get(extreme)), planning);
    PulledUp own = PulledUp.wholly(join.right());
    PulledUp other = PulledUp.wholly(subquery.input());
    if (top == null || own == null || other == null) {
      return null;
    }
    Map<Integer, RexNode> twins = SameRows.twins(own.body(), other.body(), planning);
    List<RexNode> conditions = Expressions.inline(join.conditions(), own.definitions());
    if (twins == null || conditions == null || Risk.of(conditions) == Risk.VOLATILE) {
      return null;
    }
    UnaryOperator<RexNode> twin =
        value ->
            planning.canonical(
                Expressions.replace(Expressions.replace(value, other.definitions()), twins));
    TopK ownTop = top.mapValues(twin);
    List<RexNode> wanted = other.conditions().stream().map(twin).toList();
    return Expressions.columns(Expressions.concat(wanted, ownTop.values()))
            .intersects(other.body().columns())
        ? null
        : new OwnExtreme(
            join,
            carrier.left(),
            planning.ref(extreme),
            ownTop,
            wanted,
            planning.canonical(own.conditions()),
            planning.canonical(conditions));
  }

  /** The join as a top-k join, or null if it asks for other rows. */
  @Nullable Plan asFirstMatches(Planning planning) {
    RexNode test = conditions.stream().filter(this::asksForExtreme).findFirst().orElse(null);
    boolean hasOtherCalls = join.left().columns().except(outer.columns()).cardinality() > 1;
    if (test == null || hasOtherCalls || !wanted.containsAll(filters)) {
      return null;
    }
    ImmutableBitSet right = join.right().columns();
    List<RexNode> within = new ArrayList<>(wanted);
    within.removeAll(filters);
    List<RexNode> after = new ArrayList<>(conditions);
    after.remove(test);
    after.removeAll(wanted);
    List<RexNode> tolerances = after.stream().filter(this::favoursExtreme).toList();
    within.addAll(tolerances);
    after.removeAll(tolerances);
    boolean pads = join.type() == JoinRelType.LEFT;
    for (RexNode source : JoinScope.nullSources(value())) {
      if (!isNeverNull(source, wanted)) {
        (pads || !Expressions.straddles(source, right) ? within : after)
            .add(planning.call(IS_NOT_NULL, source));
      }
    }
    if (pads && !after.isEmpty()) {
      return null;
    } else if (pads && !(tolerances.isEmpty() && Strong.isNull(value(), right))) {
      // A padded row does not tell what the extreme is. The subquery is pruned if nothing asks.
      return new FirstMatches(join.with(join.left(), join.right(), within), top);
    }
    Plan first = new FirstMatches(join.with(outer, join.right(), within), top);
    return Filter.of(Compute.of(first, Map.of(extreme.getIndex(), value())), after);
  }

  /**
   * Whether a condition passes some match of each left row that has any. A filter above a left join
   * can then be tested in the join as well, and no more rows are padded.
   */
  boolean passesSomeMatch(RexNode test) {
    List<RexNode> ways = Simplifier.operandsOf(SqlKind.OR, test);
    return known().containsAll(wanted)
        && known().stream().allMatch(each -> wanted.contains(each) || favoursExtreme(each))
        && Risk.of(test).atMost(Risk.OVERFLOW)
        && ways.stream().anyMatch(this::isAtExtreme)
        && (isNeverNull(value(), known())
            || ways.stream().map(OwnExtreme::testedForNull).anyMatch(this::isValueOrExtreme));
  }

  /** Whether the rows at the extreme meet a condition if any row does, as with a tolerance. */
  private boolean favoursExtreme(RexNode condition) {
    if (!Risk.of(condition).atMost(Risk.OVERFLOW)
        || Expressions.columns(condition).get(extreme.getIndex())) {
      return false;
    }
    Comparison bound = Comparison.of(condition, join.right().columns());
    return Expressions.readsOnly(condition, outer.columns())
        || (bound != null
            && bound.inside().equals(value())
            && (top.order().get(0).descending() ? bound.isLowerBound() : bound.isUpperBound()));
  }

  /** Whether a condition holds in every row that a left join pads. */
  boolean passesPadding(RexNode test) {
    return Simplifier.operandsOf(SqlKind.OR, test).stream()
        .map(OwnExtreme::testedForNull)
        .anyMatch(tested -> tested != null && Strong.isNull(tested, join.right().columns()));
  }

  private RexNode value() {
    return top.values().get(0);
  }

  private List<RexNode> known() {
    return Expressions.concat(filters, conditions);
  }

  /** Whether a match passes a test just if it is among the subquery's rows, at their extreme. */
  private boolean asksForExtreme(RexNode test) {
    if (test.isA(SqlKind.EQUALS)) {
      return isAtExtreme(test)
          && wanted.stream().allMatch(each -> known().contains(each) || followsFromValue(each));
    }
    List<RexNode> ways = Simplifier.operandsOf(SqlKind.OR, test);
    return known().containsAll(wanted)
        && ways.stream().anyMatch(this::isAtExtreme)
        && ways.stream().allMatch(way -> isAtExtreme(way) || isImpossible(testedForNull(way)));
  }

  /** Whether a row meets a condition if another with an equal value does. */
  private boolean followsFromValue(RexNode condition) {
    ImmutableBitSet read = Expressions.columns(condition).intersect(join.right().columns());
    return read.isEmpty()
        || (value() instanceof RexInputRef column
            && read.equals(ImmutableBitSet.of(column.getIndex()))
            && (!Expressions.hasEqualTwins(column.getType())
                || Expressions.respectsEquality(condition)));
  }

  private boolean isAtExtreme(RexNode test) {
    Comparison comparison = Comparison.of(test, ImmutableBitSet.of(extreme.getIndex()));
    SqlKind reached =
        top.order().get(0).descending()
            ? SqlKind.LESS_THAN_OR_EQUAL
            : SqlKind.GREATER_THAN_OR_EQUAL;
    return comparison != null
        && comparison.inside().equals(extreme)
        && comparison.outside().equals(value())
        && (comparison.kind() == SqlKind.EQUALS || comparison.kind() == reached);
  }

  private static @Nullable RexNode testedForNull(RexNode test) {
    return test.isA(SqlKind.IS_NULL) ? ((RexCall) test).getOperands().get(0) : null;
  }

  private boolean isValueOrExtreme(@Nullable RexNode tested) {
    return value().equals(tested) || extreme.equals(tested);
  }

  /** Whether a value cannot be NULL in a match that is among the subquery's rows. */
  private boolean isImpossible(@Nullable RexNode tested) {
    return tested != null && isNeverNull(tested.equals(extreme) ? value() : tested, known());
  }

  private static boolean isNeverNull(RexNode value, List<RexNode> conditions) {
    return value instanceof RexInputRef column
        && Expressions.rejectNulls(conditions, ImmutableBitSet.of(column.getIndex()));
  }
}
