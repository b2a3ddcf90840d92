package io.rangefold.planner.condition;

import static io.rangefold.planner.condition.JoinScope.operand;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NOT_EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.UNARY_MINUS;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one condition over both sides as plain comparisons. The result is TRUE for the same
 * pairs, but may be FALSE where the condition is NULL.
 *
 * <pre>
 * ABS(a.x - b.x) &lt;= d           a.x - b.x &lt;= d, -(a.x - b.x) &lt;= d
 * a.d - b.d = 1                 a.d - b.d &gt;= 1, a.d - b.d &lt;= 1
 * a.x &lt;&gt; b.x                    a.x &lt; b.x | a.x &gt; b.x
 * GREATEST(a.x, b.x) &lt; y        a.x &lt; y, b.x &lt; y | a.x IS NULL, b.x &lt; y | b.x IS NULL, a.x &lt; y
 * </pre>
 */
record ConditionRewriter(JoinScope scope) {
  /** Conditions that must all be TRUE, or null if there is nothing plainer. */
  @Nullable List<RexNode> conjunction(RexNode condition) {
    TimeDifferences times = new TimeDifferences(scope);
    RexNode differences = times.asDifferences(condition);
    RexNode bound = times.asBound(condition);
    List<RexNode> edges = edgesOfAbs(condition);
    if (condition.isA(SqlKind.SEARCH)) {
      return List.of(RexUtil.expandSearch(scope.rex(), null, condition));
    } else if (bound != null) {
      return List.of(bound);
    } else if (!differences.equals(condition)) {
      return List.of(differences);
    } else if (edges != null && JoinScope.isLess(edges.get(0).getKind())) {
      return edges;
    } else if (condition.isA(SqlKind.IS_NOT_FALSE)
        && operand(condition, 0).isA(SqlKind.BINARY_COMPARISON)) {
      return List.of(scope.call(IS_NOT_TRUE, scope.complement(operand(condition, 0))));
    }
    return condition.isA(SqlKind.EQUALS) ? bothBounds(condition) : null;
  }

  /**
   * Conjunctions of which at most one holds for a pair, or null if there is nothing plainer.
   *
   * @param thorough whether to split also what a residual could test as cheaply, such as {@code <>}
   */
  @Nullable List<List<RexNode>> alternatives(RexNode condition, boolean thorough) {
    List<RexNode> edges = edgesOfAbs(condition);
    List<CaseArm> arms = CaseArm.of(scope, condition);
    if (!arms.isEmpty()) {
      return ofArms(arms);
    } else if (thorough && edges != null) {
      return List.of(List.of(edges.get(0)), List.of(scope.complement(edges.get(0)), edges.get(1)));
    } else if (thorough && condition.isA(SqlKind.NOT_EQUALS)) {
      return List.of(
          List.of(scope.call(LESS_THAN, pair(condition))),
          List.of(scope.call(GREATER_THAN, pair(condition))));
    } else if (thorough && condition.isA(SqlKind.IS_DISTINCT_FROM)) {
      RexNode[] pair = pair(condition);
      return List.of(
          List.of(scope.call(NOT_EQUALS, pair)),
          List.of(scope.call(IS_NULL, pair[0]), scope.call(IS_NOT_NULL, pair[1])),
          List.of(scope.call(IS_NOT_NULL, pair[0]), scope.call(IS_NULL, pair[1])));
    }
    if (JoinScope.isInequality(condition)) {
      List<List<RexNode>> bare = ofExtreme(condition);
      List<List<RexNode>> all =
          bare != null ? bare : new ExtremeSums(scope).alternatives(condition);
      if (all != null) {
        return all;
      }
    }
    return thorough && condition.isA(SqlKind.BINARY_COMPARISON)
        ? ofArms(new Piecewise(scope, JoinSide.LEFT, List.of()).pieces(condition))
        : null;
  }

  private @Nullable List<List<RexNode>> ofArms(List<CaseArm> arms) {
    return arms.isEmpty()
        ? null
        : arms.stream().map(arm -> Expressions.concat(arm.conditions(), guarded(arm))).toList();
  }

  /** A key is computed for every row, but a bound fails only on rows that reach its arm. */
  private List<RexNode> guarded(CaseArm arm) {
    RexNode test = arm.value();
    return test.isA(SqlKind.EQUALS) && !Risk.isSafe(test) && Branch.equality(scope, test) != null
        ? asRange(test)
        : List.of(test);
  }

  /** An equality as a range of one value. */
  List<RexNode> asRange(RexNode equality) {
    return List.of(
        scope.call(GREATER_THAN_OR_EQUAL, pair(equality)),
        scope.call(LESS_THAN_OR_EQUAL, pair(equality)));
  }

  /** An equality that is no hash key may yet be a range of one value. */
  private @Nullable List<RexNode> bothBounds(RexNode equality) {
    List<RexNode> range = asRange(equality);
    return Stream.of(pair(equality)).anyMatch(scope::isMixed)
            && !new BoundExtractor(scope).of(range.get(0)).isEmpty()
        ? range
        : null;
  }

  /** GREATEST and LEAST pass over a NULL. */
  private @Nullable List<List<RexNode>> ofExtreme(RexNode inequality) {
    for (int i = 0; i < 2; i++) {
      RexNode extreme = operand(inequality, i);
      if ((ScalarTrait.GREATEST.holdsFor(extreme) || ScalarTrait.LEAST.holdsFor(extreme))
          && pair(extreme).length == 2
          && scope.isMixed(extreme)) {
        SqlKind kind = i == 0 ? inequality.getKind() : inequality.getKind().reverse();
        RexNode[] pair = pair(extreme);
        RexNode first = scope.call(RexUtil.op(kind), pair[0], operand(inequality, 1 - i));
        RexNode second = scope.call(RexUtil.op(kind), pair[1], operand(inequality, 1 - i));
        return JoinScope.isLess(kind) == ScalarTrait.GREATEST.holdsFor(extreme)
            ? List.of(
                List.of(first, second),
                List.of(scope.call(IS_NULL, pair[0]), second),
                List.of(scope.call(IS_NULL, pair[1]), first))
            : List.of(List.of(first), List.of(scope.call(IS_NOT_TRUE, first), second));
      }
    }
    return null;
  }

  /** For {@code ABS(x) op d}, the comparisons {@code x op d} and {@code -x op d}. */
  private @Nullable List<RexNode> edgesOfAbs(RexNode condition) {
    for (int i = 0; i < 2 && JoinScope.isInequality(condition); i++) {
      RexNode magnitude = operand(condition, i);
      boolean cast =
          magnitude.isA(SqlKind.CAST)
              && (Addend.isExactWidening(magnitude)
                  || magnitude.getType().getSqlTypeName() == SqlTypeName.DOUBLE);
      RexNode abs = cast ? operand(magnitude, 0) : magnitude;
      if (ScalarTrait.ABSOLUTE_VALUE.holdsFor(abs) && scope.isMixed(abs)) {
        SqlKind kind = i == 0 ? condition.getKind() : condition.getKind().reverse();
        RexNode limit = operand(condition, 1 - i);
        RexNode argument = operand(abs, 0);
        return Stream.of(
                argument, scope.rex().makeCall(argument.getType(), UNARY_MINUS, List.of(argument)))
            .map(signed -> cast ? scope.like(magnitude, signed) : signed)
            .map(signed -> scope.call(RexUtil.op(kind), signed, limit))
            .toList();
      }
    }
    return null;
  }

  private static RexNode[] pair(RexNode call) {
    return ((RexCall) call).getOperands().toArray(RexNode[]::new);
  }
}
