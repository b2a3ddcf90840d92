package io.rangefold.planner.plan;

import io.rangefold.planner.logical.TopK;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** ORDER BY, OFFSET and LIMIT. A NULL parameter is no offset, or no limit. */
public record Sort(
    Plan input, List<RelFieldCollation> keys, @Nullable RexNode offset, @Nullable RexNode fetch)
    implements Plan {
  /** The order in which a plan's rows come, as far as an ORDER BY in it asks for one. */
  public static List<RelFieldCollation> orderOf(Plan plan) {
    if (plan instanceof Sort sort && !sort.keys.isEmpty()) {
      return sort.keys;
    }
    boolean keepsOrder = plan instanceof Sort || plan instanceof Compute || plan instanceof Filter;
    return keepsOrder ? orderOf(plan.inputs().get(0)) : List.of();
  }

  /** The same rows, without an ORDER BY that only puts them in order. */
  public static Plan unordered(Plan plan) {
    if (plan instanceof Sort sort && !sort.dropsRows()) {
      return unordered(sort.input);
    }
    return plan instanceof Compute || plan instanceof Filter
        ? plan.mapInputs(Sort::unordered)
        : plan;
  }

  /** The order of the rows that the limits count. */
  public List<TopK.Key> order(Planning planning) {
    return orderOf(this).stream()
        .map(
            key ->
                new TopK.Key(
                    planning.ref(key.getFieldIndex()),
                    key.direction.isDescending(),
                    key.nullDirection == RelFieldCollation.NullDirection.FIRST))
        .toList();
  }

  public boolean dropsRows() {
    return offset != null || fetch != null;
  }

  /** The limit, or infinity if there is none or it is a parameter. */
  public double maxRows() {
    return maxRows(fetch);
  }

  public static double maxRows(@Nullable RexNode fetch) {
    return fetch instanceof RexLiteral literal && literal.getValue() instanceof BigDecimal rows
        ? rows.doubleValue()
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan mapInputs(UnaryOperator<Plan> rewrite) {
    return new Sort(rewrite.apply(input), keys, offset, fetch);
  }

  @Override
  public ImmutableBitSet uses() {
    return ImmutableBitSet.of(keys.stream().map(RelFieldCollation::getFieldIndex).toList());
  }
}
