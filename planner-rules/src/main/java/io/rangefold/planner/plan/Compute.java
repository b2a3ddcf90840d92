package io.rangefold.planner.plan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Adds columns to its input. No definition reads another of the same operator. */
public record Compute(Plan input, Map<Integer, RexNode> definitions) implements Plan {
  public static Plan of(Plan input, Map<Integer, RexNode> definitions) {
    return definitions.isEmpty() ? input : new Compute(input, new TreeMap<>(definitions));
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Compute(rewrite.apply(input), definitions);
  }

  @Override
  public List<RexNode> expressions() {
    return List.copyOf(definitions.values());
  }

  @Override
  public ImmutableBitSet defines() {
    return ImmutableBitSet.of(definitions.keySet());
  }
}
