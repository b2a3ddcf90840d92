package io.rangefold.planner.plan;

import io.rangefold.planner.logical.ExpandRows;
import java.util.List;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Repeats each row once for each value of its generators, as {@link ExpandRows} does.
 *
 * @param generators by the column that each defines. Their operands are columns of the input.
 * @param position the column that numbers a row's values. It comes after the generators' columns.
 * @param padded whether a row without values is kept, with NULL in all the new columns
 */
public record Expand(
    Plan input, SortedMap<Integer, RexCall> generators, int position, boolean padded)
    implements Plan {

  /** The same operator, keeping the rows that have no values. */
  public Expand withPadding() {
    return new Expand(input, generators, position, true);
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Expand mapInputs(UnaryOperator<Plan> rewrite) {
    return new Expand(rewrite.apply(input), generators, position, padded);
  }

  @Override
  public List<RexNode> expressions() {
    return List.copyOf(generators.values());
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(generators.keySet()).set(position);
  }
}
