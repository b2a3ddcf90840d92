package io.rangefold.planner.plan;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Reads the rows of a subplan.
 *
 * @param sources for each column of this operator, the subplan's column that it is
 */
public record Reuse(Subplan subplan, Map<Integer, Integer> sources) implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return this;
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(sources.keySet());
  }
}
