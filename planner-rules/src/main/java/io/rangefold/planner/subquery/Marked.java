package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The right side of a left join, and a condition that tells its rows from the padding.
 *
 * @param matched is never NULL
 */
record Marked(Plan rows, RexNode matched) {
  /** Adds a marker, unless the join's conditions show that some column is never NULL in a match. */
  static Marked of(PulledUp right, Planning planning) {
    for (int column : right.body().columns().intersect(Expressions.columns(right.conditions()))) {
      if (Expressions.rejectNulls(right.conditions(), ImmutableBitSet.of(column))) {
        return new Marked(right.body(), planning.call(IS_NOT_NULL, planning.ref(column)));
      }
    }
    Map<Integer, RexNode> definition = new HashMap<>();
    int marker = planning.define("marker", planning.rex().makeLiteral(true), definition);
    return new Marked(
        Compute.of(right.body(), definition), planning.call(IS_NOT_NULL, planning.ref(marker)));
  }

  /** Computes the right side's definitions above the join, as NULL where that has padded. */
  Plan compute(Plan joined, Map<Integer, RexNode> definitions, Planning planning) {
    ImmutableBitSet padded = rows.columns();
    Map<Integer, RexNode> values = new HashMap<>(definitions);
    values.replaceAll(
        (column, value) -> padsItself(value, padded) ? value : planning.onlyIf(matched, value));
    return Compute.of(joined, values);
  }

  /** Whether an expression gives NULL, and no error, on a row whose padded columns are NULL. */
  private static boolean padsItself(RexNode value, ImmutableBitSet padded) {
    return Strong.isNull(value, padded) && toleratesPadding(value, padded);
  }

  private static boolean toleratesPadding(RexNode value, ImmutableBitSet padded) {
    return Risk.of(value).atMost(Risk.OVERFLOW)
        || (Strong.isNull(value, padded)
            && ((RexCall) value).getOperands().stream().allMatch(o -> toleratesPadding(o, padded)));
  }
}
