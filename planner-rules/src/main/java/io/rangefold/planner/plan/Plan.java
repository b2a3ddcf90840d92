package io.rangefold.planner.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A logical operator. The index of an input reference is a column's number in its {@link Planning}
 * and not a position, so nothing reorders or drops columns until the plan is turned back into
 * Calcite's operators.
 *
 * <p>A correlated subquery is a plan that uses columns which it does not define. Only {@link
 * Filter}, {@link Compute}, {@link Join} and {@link FirstMatches} use such outer columns.
 */
public sealed interface Plan
    permits Aggregate,
        Compute,
        Expand,
        Filter,
        FirstMatches,
        Join,
        Numbered,
        Positional,
        Reuse,
        Sort,
        Table,
        Window {
  List<Plan> inputs();

  /** This operator over rewritten inputs. */
  Plan mapInputs(UnaryOperator<Plan> rewrite);

  /** The expressions that this operator evaluates. */
  default List<RexNode> expressions() {
    return List.of();
  }

  /** The columns that this operator itself reads. */
  default ImmutableBitSet uses() {
    return Expressions.columns(expressions());
  }

  /** The columns that this operator itself makes. */
  default ImmutableBitSet defines() {
    return ImmutableBitSet.of();
  }

  /** The columns that an operator above may read. */
  default ImmutableBitSet columns() {
    return inputs().isEmpty() ? defines() : inputs().get(0).columns().union(defines());
  }
}
