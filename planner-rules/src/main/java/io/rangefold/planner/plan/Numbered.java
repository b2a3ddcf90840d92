package io.rangefold.planner.plan;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.ImmutableBitSet;

/** Adds a column that tells its input's rows apart. */
public record Numbered(Plan input, int column) implements Plan {
  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Numbered(rewrite.apply(input), column);
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(column);
  }
}
