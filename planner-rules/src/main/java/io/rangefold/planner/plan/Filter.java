package io.rangefold.planner.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;

/** Keeps the rows that meet every condition. Each condition guards those after it. */
public record Filter(Plan input, List<RexNode> conditions) implements Plan {
  public static Plan of(Plan input, List<RexNode> conditions) {
    return conditions.isEmpty()
        ? input
        : new Filter(input, List.copyOf(new LinkedHashSet<>(conditions)));
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Filter(rewrite.apply(input), conditions);
  }

  @Override
  public List<RexNode> expressions() {
    return conditions;
  }
}
