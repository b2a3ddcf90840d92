package io.rangefold.planner.plan;

import io.rangefold.planner.logical.Attempt;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * An operator that takes its inputs' columns by position: a set operation, or one that the
 * optimiser does not know, such as a recursion.
 *
 * @param operator is copied over the optimised inputs
 */
public record Positional(RelNode operator, List<Projected> branches, List<Integer> outputs)
    implements Plan {
  public boolean isSetOperation() {
    return operator instanceof SetOp;
  }

  public boolean isAttempt() {
    return operator instanceof Attempt;
  }

  public boolean isUnionAll() {
    return operator instanceof Union union && union.all;
  }

  @Override
  public List<Plan> inputs() {
    return branches.stream().map(Projected::plan).toList();
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Positional(
        operator,
        branches.stream().map(b -> new Projected(rewrite.apply(b.plan()), b.columns())).toList(),
        outputs);
  }

  @Override
  public ImmutableBitSet uses() {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    branches.forEach(branch -> used.addAll(branch.columns()));
    return used.build();
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(outputs);
  }

  @Override
  public ImmutableBitSet columns() {
    return defines();
  }
}
