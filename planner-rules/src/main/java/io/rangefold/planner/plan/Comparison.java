package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TopK;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A comparison seen from one side: {@code inside kind outside}.
 *
 * @param inside reads some of the side's columns and no others
 * @param outside reads none of them
 */
public record Comparison(RexNode inside, SqlKind kind, RexNode outside) {
  /** Returns null unless the condition is a comparison whose operands divide in that way. */
  public static @Nullable Comparison of(RexNode condition, ImmutableBitSet side) {
    if (!condition.isA(SqlKind.BINARY_COMPARISON)) {
      return null;
    }
    RexNode first = ((RexCall) condition).getOperands().get(0);
    RexNode second = ((RexCall) condition).getOperands().get(1);
    ImmutableBitSet firstColumns = Expressions.columns(first);
    ImmutableBitSet secondColumns = Expressions.columns(second);
    if (divides(firstColumns, secondColumns, side)) {
      return new Comparison(first, condition.getKind(), second);
    }
    return divides(secondColumns, firstColumns, side)
        ? new Comparison(second, condition.getKind().reverse(), first)
        : null;
  }

  private static boolean divides(
      ImmutableBitSet inside, ImmutableBitSet outside, ImmutableBitSet side) {
    return !inside.isEmpty() && side.contains(inside) && !side.intersects(outside);
  }

  public SqlOperator operator() {
    return kind == SqlKind.IS_NOT_DISTINCT_FROM
        ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM
        : RexUtil.op(kind);
  }

  public boolean isEquality() {
    return kind == SqlKind.EQUALS || kind == SqlKind.IS_NOT_DISTINCT_FROM;
  }

  /** Whether the inside is bounded from above. */
  public boolean isUpperBound() {
    return kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL;
  }

  public boolean isLowerBound() {
    return kind == SqlKind.GREATER_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL;
  }

  /** The one row whose inside is nearest to the outside, among those that meet this bound. */
  public TopK nearest() {
    return new TopK(List.of(new TopK.Key(inside, isUpperBound(), isUpperBound())), 1, false);
  }

  public boolean isBound() {
    return isUpperBound() || isLowerBound();
  }
}
