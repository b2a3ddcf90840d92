package io.rangefold.planner.join;

import io.rangefold.planner.condition.Branch;
import io.rangefold.planner.condition.Dimension;
import io.rangefold.planner.condition.JoinScope;
import io.rangefold.planner.condition.JoinSide;
import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Risk;
import java.util.List;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * How a top-k join finds each left row's first matches. Kernels can follow an order that is a
 * {@link Difference} and then keys of the right side alone, or just such keys. Any further key is
 * evaluated on all the pairs that tie on those.
 *
 * @param top without the keys that cannot tell a row's matches apart
 * @param difference the order's first key, if it is that
 * @param rightKeys the keys after it, up to the first that reads both sides
 */
public record TopKMethod(TopK top, @Nullable Difference difference, List<TopK.Key> rightKeys) {
  /** The reference plan, which evaluates the order on every pair. */
  static TopKMethod ofPairs(TopK top) {
    return new TopKMethod(top, null, List.of());
  }

  static TopKMethod of(JoinScope scope, TopK written, RexNode condition) {
    List<TopK.Key> order =
        written.order().stream()
            .filter(key -> scope.reads(key.value(), JoinSide.RIGHT) || isVolatile(key))
            .map(key -> withoutPivot(scope, key, condition))
            .toList();
    Difference first = order.isEmpty() ? null : difference(scope, order.get(0));

    List<TopK.Key> rightKeys =
        order.stream()
            .skip(first == null ? 0 : 1)
            .takeWhile(key -> scope.isOf(key.value(), JoinSide.RIGHT) && !isVolatile(key))
            .toList();
    return new TopKMethod(written.withOrder(order), first, rightKeys);
  }

  private static boolean isVolatile(TopK.Key key) {
    return Risk.of(key.value()) == Risk.VOLATILE;
  }

  private static @Nullable Difference difference(JoinScope scope, TopK.Key key) {
    Difference rising = isVolatile(key) ? null : new DifferenceExtractor(scope).of(key.value());
    return rising != null && key.descending() ? rising.reversed() : rising;
  }

  /** An exact {@code b.ts - a.ts} is in the order of {@code b.ts}, if no match has a NULL a.ts. */
  private static TopK.Key withoutPivot(JoinScope scope, TopK.Key key, RexNode condition) {
    Difference difference = difference(scope, key);
    boolean follows =
        difference != null
            && difference.arithmetic() == Difference.Arithmetic.EXACT
            && !difference.absolute()
            && JoinScope.nullSources(difference.pivot()).stream()
                .allMatch(
                    source ->
                        source instanceof RexInputRef ref
                            && Strong.isNotTrue(condition, ImmutableBitSet.of(ref.getIndex())))
            // The key is evaluated on pairs too, where nothing makes up for an error.
            && (difference.key() instanceof RexInputRef || Risk.isSafe(difference.key()));
    return difference != null && follows
        ? new TopK.Key(difference.key(), difference.descending(), key.nullsFirst())
        : key;
  }

  /** Whether kernels follow every key of the order. */
  public boolean isWhole() {
    return (difference == null ? 0 : 1) + rightKeys.size() == top.order().size();
  }

  /**
   * The dimension of a branch whose key is the difference's or, without one, is the order's first
   * and has at most a single bound beside it; otherwise -1.
   */
  public int leadingDimension(Branch branch) {
    List<RexNode> keys = branch.dimensions().stream().map(Dimension::key).toList();
    if (difference != null) {
      return keys.indexOf(difference.key());
    }
    int first = rightKeys.isEmpty() ? -1 : keys.indexOf(rightKeys.get(0).value());
    boolean walks =
        first >= 0
            && (keys.size() == 1
                || (keys.size() == 2 && !branch.dimensions().get(1 - first).isTwoSided()));
    return walks ? first : -1;
  }

  /** The method's name in a plan, or null if it visits every pair. */
  @Nullable String describe(Branch branch) {
    if (difference != null || leadingDimension(branch) >= 0) {
      return "nearest";
    }
    return rightKeys.isEmpty() && !isWhole() ? null : "ranked";
  }

  /** Why pairs are visited, if they are. */
  @Nullable String whyPairs() {
    if (isWhole()) {
      return null;
    }
    int followed = (difference == null ? 0 : 1) + rightKeys.size();
    String key = isVolatile(top.order().get(followed)) ? "a volatile key" : "a key of both sides";
    return followed == 0 ? "an order by " + key : "ties that are broken by " + key;
  }
}
