package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TopK;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A join in which each left row keeps only its first matches. It is no {@link Join}, since little
 * that holds of those holds of it.
 *
 * @param pairs gives the matches. It is inner, left, right or full, and not dependent.
 */
public record FirstMatches(Join pairs, TopK top) implements Plan {
  /** The same choice among other pairs. */
  public FirstMatches of(Join otherPairs) {
    return new FirstMatches(otherPairs, top);
  }

  /** Whether a left row is in at most one row of the result. */
  public boolean matchesAtMostOnce() {
    return top.keepsAtMostOne() || Uniqueness.matchesAtMostOnce(pairs);
  }

  /** Whether there may be rows that come from no left row. */
  public boolean padsLeft() {
    return pairs.type().generatesNullsOnLeft();
  }

  @Override
  public List<Plan> inputs() {
    return pairs.inputs();
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return of((Join) pairs.mapInputs(rewrite));
  }

  @Override
  public List<RexNode> expressions() {
    return Expressions.concat(pairs.conditions(), top.values());
  }

  @Override
  public ImmutableBitSet columns() {
    return pairs.columns();
  }
}
