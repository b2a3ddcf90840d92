package io.rangefold.lowering;

import io.rangefold.runtime.aggregate.AggregateFunction;
import io.rangefold.runtime.aggregate.OrderStatistic;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Projection;
import io.rangefold.runtime.type.DataType;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.jspecify.annotations.Nullable;

/**
 * The part of a join that differs between the systems that run it: how values are held in columns,
 * and what expressions mean. An input reference stands for that column of a batch.
 *
 * <p>The runtime evaluates some expressions on more rows than the query asks for, and tries again
 * with fewer if that fails. So an error that a value causes must be a {@code RangefoldException}
 * whose code is a data error.
 */
public interface ExpressionHost {
  /** The type of the column that holds values of a planner's type. */
  DataType type(RelDataType type);

  Projection projection(List<RexNode> expressions);

  Condition condition(RexNode condition);

  /** The function of an aggregate whose partial results merge. */
  AggregateFunction aggregate(SqlAggFunction function, List<DataType> arguments, RelDataType type);

  /** The function of a quantile. Only a host that claims our meaning for quantiles is asked. */
  default OrderStatistic quantile(AggregateCall call, List<DataType> arguments) {
    throw new UnsupportedOperationException(call.getAggregation() + " cannot be folded");
  }

  /** A test that is TRUE where this one raises a data error, and otherwise the same. */
  RexNode unlessFails(RexNode test);

  /**
   * The value of a constant in a sum that bounds a key, in the units of {@code Bound.Exact}. With
   * null, the expression is evaluated for each row.
   */
  default @Nullable BigDecimal constant(RexNode addend) {
    return null;
  }

  /**
   * What stands for an operand of an equality or a plain bound: a value whose column the runtime
   * compares as the host compares the operand.
   */
  default RexNode compared(RexNode operand) {
    return operand;
  }

  /**
   * What stands for a GROUP BY key or a DISTINCT argument: a value whose column the runtime groups
   * as the host groups the key. It takes the key's place in the output.
   */
  default RexNode grouped(RexNode key) {
    return key;
  }
}
