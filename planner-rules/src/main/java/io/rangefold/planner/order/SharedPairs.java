package io.rangefold.planner.order;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.ScalarTrait;
import io.rangefold.planner.plan.Subplan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * Gives each reader of a join's many pairs a join of its own, into which its aggregate can fold and
 * its filters move. Storing the pairs would cost as much as finding them again.
 *
 * <pre>
 * Aggregate(by a.id) Reuse s             Aggregate(by a.id) Join(Reuse a, Reuse b)
 * Aggregate(by b.id) Reuse s      =>     Aggregate(by b.id) Join(Reuse a, Reuse b)
 * s: Join(a.x &lt; b.x) a, b
 * </pre>
 *
 * That is not so if a condition must be tested on each pair, and may reject most of them.
 */
public final class SharedPairs {
  /** A chain of items that each read the one before twice would double the plan at each step. */
  private static final int MAX_INPUTS = 8;

  private final Planning planning;
  private final Map<Subplan, JoinCopies> copied = new HashMap<>();

  public SharedPairs(Planning planning) {
    this.planning = planning;
  }

  /**
   * Rewrites an uncorrelated plan and its subplans.
   *
   * @param tidy pushes filters down and prunes columns, if anything was copied
   */
  public Plan apply(Plan plan, UnaryOperator<Plan> tidy) {
    for (Subplan subplan : Plans.readers(plan).keySet()) {
      subplan.rewrite(this::expand);
      Plan rows = subplan.plan();
      if (!subplan.isMaterialized()
          && Growth.inputs(rows).size() <= MAX_INPUTS
          && new Growth().multiplies(rows)
          && isSearched(rows)) {
        copied.put(subplan, new JoinCopies(rows, planning));
      }
    }
    return copied.isEmpty() ? plan : tidy.apply(expand(plan));
  }

  private Plan expand(Plan plan) {
    planning.checkCancelled();
    if (!(plan instanceof Reuse reader)) {
      return plan.mapInputs(this::expand);
    }
    JoinCopies copies = copied.get(reader.subplan());
    if (copies == null) {
      return plan;
    }
    Map<Integer, Integer> numbers = new HashMap<>();
    Map<Integer, RexNode> repeats = new HashMap<>();
    reader
        .sources()
        .forEach(
            (column, source) -> {
              Integer first = numbers.putIfAbsent(source, column);
              if (first != null) {
                repeats.put(column, planning.ref(first));
              }
            });
    return Compute.of(copies.copy(numbers), repeats);
  }

  /** Whether the conditions look like keys and bounds. */
  private static boolean isSearched(Plan plan) {
    if (!Growth.isPairs(plan)) {
      return true;
    }
    return plan.inputs().stream().allMatch(SharedPairs::isSearched)
        && (!(plan instanceof Join join)
            || join.conditions().stream()
                .flatMap(condition -> TopJoins.mixedCalls(condition, join.left().columns()))
                .allMatch(SharedPairs::canBeRearranged));
  }

  private static boolean canBeRearranged(RexCall call) {
    return call.isA(List.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.CAST, SqlKind.EXTRACT))
        || Arrays.stream(ScalarTrait.values()).anyMatch(trait -> trait.holdsFor(call));
  }
}
