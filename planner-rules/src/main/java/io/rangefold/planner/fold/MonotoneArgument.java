package io.rangefold.planner.fold;

import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.fold.ArgumentPath.Shape;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * An expression over both sides that, for any one kept row, only rises or only falls with one value
 * of the folded side, and is NULL if that is. {@code EXTRACT(EPOCH FROM a.ts - b.ts) / 60} falls
 * with {@code b.ts}.
 *
 * @param over gives the expression with something else in place of the value
 * @param doubles the terms of the kept side that must not be infinite, lest a NaN break the order
 */
record MonotoneArgument(
    RexNode value, boolean falls, UnaryOperator<RexNode> over, List<RexNode> doubles) {

  /** Returns null if the argument is not known to be like that. */
  static @Nullable MonotoneArgument of(JoinScope scope, JoinSide folded, RexNode argument) {
    ArgumentPath path = ArgumentPath.of(scope, folded, argument);
    if (path == null
        || !path.isStrict()
        || (path.shape() != Shape.RISING && path.shape() != Shape.FALLING)) {
      return null;
    }
    List<RexNode> doubles =
        path.fixedOperands().stream()
            .filter(own -> isFloating(own) && TimeDifferences.number(own) == null)
            .toList();
    boolean falls = path.shape() == Shape.FALLING;
    if (!falls || !isFloating(path.value())) {
      return new MonotoneArgument(path.value(), falls, path::at, doubles);
    }
    // NaN is the greatest result, as it is the greatest of the negated values.
    UnaryOperator<RexNode> negate =
        value ->
            scope.rex().makeCall(value.getType(), SqlStdOperatorTable.UNARY_MINUS, List.of(value));
    return new MonotoneArgument(
        negate.apply(path.value()), false, value -> path.at(negate.apply(value)), doubles);
  }

  private static boolean isFloating(RexNode node) {
    return SqlTypeUtil.isApproximateNumeric(node.getType());
  }
}
