package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;

import io.rangefold.planner.plan.Risk;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * Recognises an overlap in any formula of AND, OR and comparisons among two values of each side, by
 * its truth table over all the ways in which four values can be ordered or NULL.
 *
 * <pre>
 * b.s BETWEEN a.s AND a.e OR b.e BETWEEN a.s AND a.e OR a.s BETWEEN b.s AND b.e
 *     is    a.s &lt;= b.e AND b.s &lt;= a.e    wherever    a.s &lt;= a.e AND b.s &lt;= b.e
 * </pre>
 */
final class IntervalPredicate {

  private static final int VALUES = 4;

  /** A value is NULL, which is 0, or has one of four places. */
  private static final int PLACES = VALUES + 1;

  private static final int ROWS = PLACES * PLACES * PLACES * PLACES;

  private final JoinScope scope;
  private final List<RexNode> values = new ArrayList<>();

  /** The formula is the two bounds wherever the intervals of both sides are proper. */
  record Overlap(RexNode leftProper, RexNode rightProper, List<RexNode> bounds) {}

  private IntervalPredicate(JoinScope scope) {
    this.scope = scope;
  }

  /** Returns null unless the formula compares just two values of each side. */
  static @Nullable IntervalPredicate of(JoinScope scope, RexNode formula) {
    IntervalPredicate predicate = new IntervalPredicate(scope);
    return Risk.of(formula).atMost(Risk.OVERFLOW)
            && predicate.collect(formula)
            && predicate.valuesOf(JoinSide.LEFT).size() == 2
            && predicate.valuesOf(JoinSide.RIGHT).size() == 2
            && predicate.values.size() == VALUES
        ? predicate
        : null;
  }

  private boolean collect(RexNode formula) {
    if (formula.isA(List.of(SqlKind.AND, SqlKind.OR))) {
      return ((RexCall) formula).getOperands().stream().allMatch(this::collect);
    } else if (Outcomes.of(formula.getKind()) == 0 || scope.isOpaque(formula)) {
      return false;
    }
    ((RexCall) formula)
        .getOperands().stream().filter(value -> !values.contains(value)).forEach(values::add);
    return true;
  }

  private List<RexNode> valuesOf(JoinSide side) {
    return values.stream().filter(value -> scope.isOf(value, side)).toList();
  }

  /** The overlap that the formula is, or null. Intervals of no length are proper if they can be. */
  @Nullable Overlap asOverlap(RexNode formula) {
    BitSet truth = truth(List.of(formula));
    for (SqlOperator proper : List.of(LESS_THAN_OR_EQUAL, LESS_THAN)) {
      // The bits choose which value of each side is its start, and which bounds are strict.
      for (int choice = 0; choice < 16; choice++) {
        Overlap overlap = candidate(proper, choice);
        BitSet differences = truth(overlap.bounds);
        differences.xor(truth);
        List<RexNode> assumed = List.of(overlap.leftProper, overlap.rightProper);
        if (!differences.intersects(truth(assumed))
            && assumed.stream().noneMatch(scope::isOpaque)
            && overlap.bounds.stream().noneMatch(scope::isOpaque)) {
          return overlap;
        }
      }
    }
    return null;
  }

  private Overlap candidate(SqlOperator proper, int choice) {
    RexNode leftStart = valuesOf(JoinSide.LEFT).get(choice & 1);
    RexNode leftEnd = valuesOf(JoinSide.LEFT).get(~choice & 1);
    RexNode rightStart = valuesOf(JoinSide.RIGHT).get(choice >> 1 & 1);
    RexNode rightEnd = valuesOf(JoinSide.RIGHT).get(~choice >> 1 & 1);
    return new Overlap(
        scope.call(proper, leftStart, leftEnd),
        scope.call(proper, rightStart, rightEnd),
        List.of(
            scope.call((choice & 4) == 0 ? LESS_THAN_OR_EQUAL : LESS_THAN, leftStart, rightEnd),
            scope.call((choice & 8) == 0 ? LESS_THAN_OR_EQUAL : LESS_THAN, rightStart, leftEnd)));
  }

  /** Whether some formulas over the four values can all be TRUE. */
  boolean isSatisfiable(List<RexNode> formulas) {
    return !truth(formulas).isEmpty();
  }

  /** The rows of the truth table in which all of some formulas are TRUE. */
  private BitSet truth(List<RexNode> formulas) {
    BitSet all = new BitSet();
    all.set(0, ROWS);
    formulas.forEach(formula -> all.and(truth(formula)));
    return all;
  }

  private BitSet truth(RexNode formula) {
    List<RexNode> operands = ((RexCall) formula).getOperands();
    BitSet rows = new BitSet();
    switch (formula.getKind()) {
      case AND -> rows.or(truth(operands));
      case OR -> operands.forEach(operand -> rows.or(truth(operand)));
      case IS_NOT_TRUE -> {
        rows.or(truth(operands));
        rows.flip(0, ROWS);
      }
      default -> {
        int first = stride(operand(formula, 0));
        int second = stride(operand(formula, 1));
        for (int row = 0; row < ROWS; row++) {
          int one = row / first % PLACES;
          int two = row / second % PLACES;
          rows.set(row, one > 0 && two > 0 && Outcomes.holds(formula.getKind(), one - two));
        }
      }
    }
    return rows;
  }

  /** A row's number has a digit for each value. */
  private int stride(RexNode value) {
    return (int) Math.pow(PLACES, values.indexOf(value));
  }
}
