package io.rangefold.planner.condition;

import io.rangefold.planner.plan.Risk;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** A key of one side, with all the bounds on it. */
public record Dimension(JoinSide side, RexNode key, List<KeyBound> bounds) {
  /** Whether the key must be on its side. With a single limit, that could be the key as well. */
  public boolean isTwoSided() {
    return isRounded()
        || bounds.stream().map(bound -> JoinScope.isLess(bound.comparison())).distinct().count()
            > 1;
  }

  /** Whether computing the key or a term of a bound can raise an error. */
  boolean canFail() {
    return !Risk.isSafe(key)
        || bounds.stream().anyMatch(bound -> Risk.of(bound.terms()) != Risk.NONE);
  }

  public boolean isRounded() {
    return bounds.stream().anyMatch(KeyBound.Rounded.class::isInstance);
  }
}
