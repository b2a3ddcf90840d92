package io.rangefold.planner.fold;

import static io.rangefold.planner.condition.JoinScope.operand;

import io.rangefold.planner.condition.Addend;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.condition.TimeDifferences;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.ScalarTrait;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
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
    MonotoneArgument found = find(scope, folded, argument);
    if (found == null || !found.falls || !isFloating(found.value)) {
      return found;
    }
    // NaN is the greatest result, as it is the greatest of the negated values.
    UnaryOperator<RexNode> negate =
        value ->
            scope.rex().makeCall(value.getType(), SqlStdOperatorTable.UNARY_MINUS, List.of(value));
    return new MonotoneArgument(
        negate.apply(found.value),
        false,
        value -> found.over.apply(negate.apply(value)),
        found.doubles);
  }

  private static @Nullable MonotoneArgument find(JoinScope scope, JoinSide folded, RexNode node) {
    if (!scope.isMixed(node)) {
      return new MonotoneArgument(node, false, UnaryOperator.identity(), List.of());
    }
    if (scope.isOpaque(node) || !(node instanceof RexCall call)) {
      return null;
    }
    int[] moving =
        IntStream.range(0, call.operands.size())
            .filter(i -> scope.reads(operand(call, i), folded))
            .toArray();
    int sign = moving.length == 1 ? slope(scope, call, moving[0]) : 0;
    MonotoneArgument inner = sign == 0 ? null : find(scope, folded, operand(call, moving[0]));
    if (inner == null) {
      return null;
    }
    List<RexNode> doubles =
        call.operands.stream()
            .filter(
                each ->
                    !scope.reads(each, folded) && isFloating(each) && !(each instanceof RexLiteral))
            .toList();
    return new MonotoneArgument(
        inner.value,
        inner.falls != sign < 0,
        value -> {
          List<RexNode> operands = new ArrayList<>(call.operands);
          operands.set(moving[0], inner.over.apply(value));
          return call.clone(
              scope.rex().getTypeFactory().createTypeWithNullability(call.getType(), true),
              operands);
        },
        Expressions.concat(inner.doubles, doubles));
  }

  /** 1 if a call never falls as one operand rises, -1 if it never rises, and 0 if not known. */
  private static int slope(JoinScope scope, RexCall call, int moving) {
    boolean numeric =
        SqlTypeUtil.isNumeric(call.getType())
            && call.operands.stream().allMatch(each -> SqlTypeUtil.isNumeric(each.getType()));
    boolean last = moving == call.operands.size() - 1;
    return switch (call.getKind()) {
      case PLUS, MINUS, MINUS_PREFIX -> {
        boolean finite =
            call.operands.stream()
                .allMatch(each -> !(each instanceof RexLiteral) || Double.isFinite(number(each)));
        boolean sum =
            numeric
                ? finite
                : !Addend.ofRounded(scope, call, each -> !each.equals(call))
                    .get(0)
                    .value()
                    .equals(call);
        yield !sum ? 0 : last && !call.isA(SqlKind.PLUS) ? -1 : 1;
      }
      case TIMES, DIVIDE -> {
        double factor =
            numeric && (!last || call.isA(SqlKind.TIMES)) ? number(operand(call, 1 - moving)) : 0;
        yield Double.isFinite(factor) ? (int) Math.signum(factor) : 0;
      }
      case CAST -> numeric ? 1 : 0;
      default -> slopeOfTime(scope, call, last);
    };
  }

  private static int slopeOfTime(JoinScope scope, RexCall call, boolean last) {
    if (ScalarTrait.SECONDS_BETWEEN.holdsFor(call)) {
      return last ? -1 : 1;
    } else if (ScalarTrait.DATE_DIFFERENCE.holdsFor(call)) {
      boolean difference = new TimeDifferences(scope).asDifferences(call).isA(SqlKind.MINUS);
      return !difference ? 0 : last ? 1 : -1;
    }
    return TimeDifferences.isElapsedSeconds(call) ? 1 : 0;
  }

  /** The value of a numeric literal, or else 0. */
  private static double number(RexNode node) {
    return node instanceof RexLiteral literal && literal.getValue() instanceof Number value
        ? value.doubleValue()
        : 0;
  }

  private static boolean isFloating(RexNode node) {
    return SqlTypeUtil.isApproximateNumeric(node.getType());
  }
}
