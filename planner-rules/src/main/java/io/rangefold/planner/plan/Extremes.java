package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TopK;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/** Relates MIN and MAX to the rows that have their values. */
public final class Extremes {
  private Extremes() {}

  /** As {@link #rowsAt(SqlOperator, List)}; null also for a call that has a filter. */
  public static @Nullable TopK rowsAt(AggregateCall call, Planning planning) {
    return call.hasFilter()
        ? null
        : rowsAt(call.getAggregation(), planning.refs(call.getArgList()));
  }

  /**
   * The rows whose argument is the result of a MIN or MAX, or is NULL as that is. Returns null for
   * another function.
   */
  public static @Nullable TopK rowsAt(SqlOperator function, List<RexNode> arguments) {
    boolean greatest = AggregateTrait.MAXIMUM.holdsFor(function);
    return greatest || AggregateTrait.MINIMUM.holdsFor(function)
        ? new TopK(List.of(new TopK.Key(arguments.get(0), greatest, false)), 1, true)
        : null;
  }
}
