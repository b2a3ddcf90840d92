package io.rangefold.engine.translate;

import io.rangefold.engine.function.Lambda;
import io.rangefold.engine.typing.Aggregation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an aggregate within a validated expression. Two calls are equal if they compute the
 * same for the same query.
 */
public final class AggregateOperator extends SqlSpecialOperator implements Lambda.OverRows {
  private final Aggregation aggregation;

  /**
   * Makes the operator of one call, whose operands are the aggregation's inputs.
   *
   * @param query the number of the SELECT whose rows are aggregated
   */
  public AggregateOperator(Aggregation aggregation, int query) {
    super(query + ":" + aggregation, SqlKind.OTHER);
    this.aggregation = aggregation;
  }

  static @Nullable Aggregation of(RexNode node) {
    return node instanceof RexCall call && call.op instanceof AggregateOperator operator
        ? operator.aggregation
        : null;
  }

  /** Whether an expression has an aggregate or a window function in it. */
  public static boolean occursIn(RexNode node) {
    return node instanceof RexOver
        || of(node) != null
        || (node instanceof RexCall call
            && call.operands.stream().anyMatch(AggregateOperator::occursIn));
  }
}
