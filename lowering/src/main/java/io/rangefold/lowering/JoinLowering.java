package io.rangefold.lowering;

import io.rangefold.planner.fold.RangeAggregateJoin;
import io.rangefold.planner.join.PairJoin;
import io.rangefold.planner.join.TopKMethod;
import io.rangefold.runtime.description.JoinDescription;
import io.rangefold.runtime.description.OptionalTopKDescription;
import io.rangefold.runtime.description.TopKDescription;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Describes the planner's physical joins to the runtime. A host builds the operators of a node's
 * two inputs in its own way, and then:
 *
 * <pre>
 * JoinDescription description = new JoinLowering(host).lower(node);
 * Operator join = description.over(new Sides&lt;&gt;(left, right));
 * </pre>
 *
 * The description refers to no node, so the second step may run later or elsewhere.
 */
public record JoinLowering(ExpressionHost host) {
  public JoinDescription lower(PairJoin join) {
    return lower(join, ImmutableBitSet.range(join.getRowType().getFieldCount()).asList());
  }

  /** The join with only these fields of its output, which spares copying the others. */
  public JoinDescription lower(PairJoin join, List<Integer> fields) {
    PairLowering pairs = new PairLowering(join, host);
    TopKMethod first = join.method().first();
    if (first == null) {
      return pairs.lower(fields);
    }
    TopKDescription top = pairs.lower(fields, first);
    return first.top().optional()
        ? new OptionalTopKDescription(new PairLowering(join, host).lower(fields), top)
        : top;
  }

  public JoinDescription lower(RangeAggregateJoin join) {
    return new FoldLowering(join, host).lower();
  }
}
