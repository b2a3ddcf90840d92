package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Pulls correlated conditions and definitions to the top of a subquery, where a join can take them.
 * What may fail goes up with them, to stay behind its guards. Equalities also pass grouping,
 * windows and limits, by dividing those further.
 *
 * <pre>
 * Aggregate(by b.g)                  Filter(b.k = a.k)
 *   Filter(b.k = a.k) b      =>        Aggregate(by b.g, b.k) b
 * </pre>
 */
final class PredicatePullUp {
  private final Planning planning;

  PredicatePullUp(Planning planning) {
    this.planning = planning;
  }

  PulledUp pullUp(Plan plan) {
    planning.checkCancelled();
    PulledUp pulled = Plans.isCorrelated(plan) ? pullUpThrough(plan) : null;
    return pulled == null ? new PulledUp(plan) : pulled;
  }

  private @Nullable PulledUp pullUpThrough(Plan plan) {
    if (plan instanceof Filter filter) {
      return filter(pullUp(filter.input()), filter.conditions());
    } else if (plan instanceof Compute compute) {
      return compute(pullUp(compute.input()), compute.definitions());
    } else if (plan instanceof Join join) {
      return join.type() == JoinRelType.INNER && !join.isDependent() ? inner(join) : leftOf(join);
    } else if (plan instanceof Sort sort) {
      return sort.dropsRows() ? limit(sort) : pullUp(sort.input());
    } else if (plan instanceof Window window) {
      return divided(window.input(), (rows, keys) -> window.within(rows, keys, planning));
    } else if (plan instanceof Aggregate aggregate && !aggregate.hasEmptySet()) {
      return divided(aggregate.input(), aggregate::within);
    }
    return null;
  }

  private @Nullable PulledUp limit(Sort sort) {
    if (Limits.beforeValues(sort) instanceof Compute late) {
      return compute(pullUp(late.input()), late.definitions());
    }
    return divided(sort.input(), (keyed, keys) -> Limits.within(sort, keyed, keys, planning));
  }

  private @Nullable PulledUp filter(PulledUp input, List<RexNode> conditions) {
    ImmutableBitSet own = input.body().columns();
    boolean complete = input.isComplete();
    List<RexNode> kept = new ArrayList<>();
    List<RexNode> pulled = new ArrayList<>(input.conditions());
    for (RexNode condition : conditions) {
      RexNode inlined = Expressions.inline(condition, input.definitions());
      if (inlined == null) {
        return null;
      }
      boolean stays =
          complete
              && Expressions.readsOnly(inlined, own)
              && Risk.of(inlined).atMost(pulled.isEmpty() ? Risk.ERROR : Risk.NONE);
      (stays ? kept : pulled).add(inlined);
    }
    return new PulledUp(Filter.of(input.body(), kept), pulled, input.definitions());
  }

  private static @Nullable PulledUp compute(PulledUp input, Map<Integer, RexNode> definitions) {
    ImmutableBitSet own = input.body().columns();
    boolean complete = input.isComplete();
    Map<Integer, RexNode> kept = new HashMap<>();
    Map<Integer, RexNode> pulled = new HashMap<>(input.definitions());
    for (Map.Entry<Integer, RexNode> definition : definitions.entrySet()) {
      RexNode inlined = Expressions.inline(definition.getValue(), input.definitions());
      if (inlined == null) {
        return null;
      }
      boolean stays = complete && Expressions.readsOnly(inlined, own) && Risk.isSafe(inlined);
      (stays ? kept : pulled).put(definition.getKey(), inlined);
    }
    return new PulledUp(Compute.of(input.body(), kept), input.conditions(), pulled);
  }

  private @Nullable PulledUp inner(Join join) {
    PulledUp left = pullUp(join.left());
    PulledUp right = pullUp(join.right());
    if (!left.isComplete() || !right.isComplete()) {
      return null;
    }
    Map<Integer, RexNode> definitions = new HashMap<>(left.definitions());
    definitions.putAll(right.definitions());
    List<RexNode> conditions = Expressions.concat(left.conditions(), right.conditions());
    Plan body = join.with(left.body(), right.body(), List.of());
    return filter(new PulledUp(body, conditions, definitions), join.conditions());
  }

  /**
   * Pulls up from the left of a join whose right side has no other correlation than with the left.
   */
  private @Nullable PulledUp leftOf(Join join) {
    if (join.type() == JoinRelType.FULL) {
      return null;
    }
    PulledUp left = pullUp(join.left());
    boolean isInner = join.type() == JoinRelType.INNER;
    Join body = join.with(left.body(), join.right(), isInner ? List.of() : join.conditions());
    if (Plans.isCorrelated(body)
        || !Risk.of(body.conditions()).atMost(Risk.OVERFLOW)
        || !Risk.of(body.right()).atMost(Risk.OVERFLOW)) {
      return null;
    }
    PulledUp pulled = new PulledUp(body, left.conditions(), left.definitions());
    return isInner ? filter(pulled, join.conditions()) : pulled;
  }

  /**
   * Pulls up equalities through an operator, which then runs once for each value of their inner
   * sides. Returns null if there is any other correlation.
   */
  @Nullable PulledUp divided(Plan input, BiFunction<Plan, ImmutableBitSet, Plan> operator) {
    PulledUp pulled = pullUp(input);
    if (!pulled.isComplete() || !pulled.definitions().isEmpty()) {
      return null;
    }
    ImmutableBitSet own = pulled.body().columns();
    Map<Integer, RexNode> definitions = new HashMap<>();
    ImmutableBitSet.Builder keys = ImmutableBitSet.builder();
    List<RexNode> conditions = new ArrayList<>();
    for (RexNode condition : pulled.conditions()) {
      Comparison equality = Comparison.of(condition, own);
      if (Risk.of(condition) == Risk.VOLATILE) {
        return null;
      } else if (!Expressions.columns(condition).intersects(own)) {
        conditions.add(condition);
      } else if (equality != null && equality.isEquality() && Risk.isSafe(equality.inside())) {
        int key = planning.columnFor(equality.inside(), definitions);
        keys.set(key);
        conditions.add(
            planning.call(
                ((RexCall) condition).getOperator(), equality.outside(), planning.ref(key)));
      } else {
        return null;
      }
    }
    Plan body = operator.apply(Compute.of(pulled.body(), definitions), keys.build());
    return new PulledUp(body, conditions, Map.of());
  }
}
