package io.rangefold.planner.condition;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_TRUE;

import io.rangefold.planner.plan.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * What an expression is for the pairs that satisfy some conditions. Each pair is in one arm.
 *
 * <pre>
 * b.v * CASE WHEN b.k &lt; a.k THEN 1 ELSE 0 END     b.k &lt; a.k: b.v * 1 | otherwise: b.v * 0
 * a.k &lt; COALESCE(b.until, a.k + 1)                b.until IS NULL: a.k &lt; a.k + 1 | otherwise: a.k &lt; b.until
 * </pre>
 */
public record CaseArm(List<RexNode> conditions, RexNode value) {
  /** Calls that always evaluate all their operands. */
  private static final List<SqlKind> ARITHMETIC =
      List.of(SqlKind.CAST, SqlKind.PLUS, SqlKind.MINUS, SqlKind.TIMES, SqlKind.MINUS_PREFIX);

  /** The arms of the first CASE or COALESCE over both sides in an expression; else none. */
  public static List<CaseArm> of(JoinScope scope, RexNode expression) {
    if (!(expression instanceof RexCall call) || !scope.isMixed(call)) {
      return List.of();
    } else if (call.isA(SqlKind.CASE)) {
      return ofCase(scope, call, call.getOperands());
    } else if (call.isA(SqlKind.COALESCE)) {
      return ofCase(scope, call, asCase(scope, call.getOperands()));
    }
    return call.isA(ARITHMETIC) || call.isA(SqlKind.BINARY_COMPARISON)
        ? ofOperand(call, operand -> of(scope, operand))
        : List.of();
  }

  /** The arms of the first operand that has any, each with the call applied to its value. */
  static List<CaseArm> ofOperand(RexCall call, Function<RexNode, List<CaseArm>> split) {
    for (int i = 0; i < call.getOperands().size(); i++) {
      List<CaseArm> arms = new ArrayList<>();
      for (CaseArm inner : split.apply(call.getOperands().get(i))) {
        List<RexNode> parts = new ArrayList<>(call.getOperands());
        parts.set(i, inner.value);
        arms.add(new CaseArm(inner.conditions, call.clone(call.getType(), parts)));
      }
      if (!arms.isEmpty()) {
        return arms;
      }
    }
    return List.of();
  }

  private static List<CaseArm> ofCase(JoinScope scope, RexNode whole, List<RexNode> parts) {
    List<CaseArm> arms = new ArrayList<>();
    List<RexNode> reached = List.of();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      RexNode test = parts.get(i);
      arms.add(
          new CaseArm(
              Expressions.concat(reached, List.of(test)), scope.like(whole, parts.get(i + 1))));
      reached = Expressions.concat(reached, List.of(scope.call(IS_NOT_TRUE, test)));
    }
    arms.add(new CaseArm(reached, scope.like(whole, parts.get(parts.size() - 1))));
    return arms;
  }

  private static List<RexNode> asCase(JoinScope scope, List<RexNode> candidates) {
    List<RexNode> parts = new ArrayList<>();
    for (RexNode candidate : candidates.subList(0, candidates.size() - 1)) {
      parts.add(
          scope.and(
              JoinScope.nullSources(candidate).stream()
                  .map(source -> scope.call(IS_NOT_NULL, source))
                  .toList()));
      parts.add(candidate);
    }
    parts.add(candidates.get(candidates.size() - 1));
    return parts;
  }
}
