package io.rangefold.planner.order;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Subplan;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Makes copies of a tree of joins that share its inputs, which are computed once, but no pairs. */
final class JoinCopies {
  private final Plan original;
  private final Planning planning;
  private final IdentityHashMap<Plan, Subplan> inputs = new IdentityHashMap<>();

  JoinCopies(Plan original, Planning planning) {
    this.original = original;
    this.planning = planning;
  }

  /**
   * A copy with columns of its own.
   *
   * @param numbers gives some of the original's columns their numbers in the copy, and receives the
   *     rest
   */
  Plan copy(Map<Integer, Integer> numbers) {
    return copy(original, column -> numbers.computeIfAbsent(column, planning::copyOf));
  }

  private Plan copy(Plan plan, IntUnaryOperator number) {
    if (!Growth.isPairs(plan)) {
      return reader(plan, number);
    }
    List<Plan> copied = plan.inputs().stream().map(input -> copy(input, number)).toList();
    if (plan instanceof Compute compute) {
      Map<Integer, RexNode> definitions = new HashMap<>();
      compute
          .definitions()
          .forEach(
              (column, value) ->
                  definitions.put(number.applyAsInt(column), Expressions.renumber(value, number)));
      return Compute.of(copied.get(0), definitions);
    }
    List<RexNode> conditions = Expressions.renumber(plan.expressions(), number);
    if (plan instanceof Join join) {
      List<Integer> mark = join.defines().asList().stream().map(number::applyAsInt).toList();
      return new Join(
          join.type(), copied.get(0), copied.get(1), conditions, ImmutableBitSet.of(mark));
    }
    return Filter.of(copied.get(0), conditions);
  }

  private Reuse reader(Plan input, IntUnaryOperator number) {
    Reuse shared =
        input instanceof Reuse reuse
            ? reuse
            : inputs.computeIfAbsent(input, Subplan::new).read(input.columns());
    Map<Integer, Integer> sources = new TreeMap<>();
    shared.sources().forEach((column, source) -> sources.put(number.applyAsInt(column), source));
    return new Reuse(shared.subplan(), sources);
  }
}
