package io.rangefold.planner.rewrite;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Numbered;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.Uniqueness;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Removes the work that no result needs: unused columns and calls, joins that neither drop nor
 * repeat a row and whose columns are unused, and grouping that merges no rows.
 *
 * <pre>
 * Aggregate(by a.id, a.x)
 *   LeftJoin(a.k = b.id)     =>      a          where a.id and b.id are keys
 *     a, b
 * </pre>
 */
public final class Pruning {
  private final Map<Subplan, ImmutableBitSet> read = new HashMap<>();

  private Pruning() {}

  /** Prunes a plan and its subplans. */
  public static Plan apply(Plan plan, ImmutableBitSet required) {
    List<Subplan> subplans = new ArrayList<>(Plans.readers(plan).keySet());
    Collections.reverse(subplans);
    Pruning pruning = new Pruning();
    Plan pruned = pruning.prune(plan, required);
    for (Subplan subplan : subplans) {
      ImmutableBitSet columns = pruning.read.get(subplan);
      if (columns != null) {
        subplan.rewrite(inner -> pruning.prune(inner, columns));
      }
    }
    return pruned;
  }

  /** The required columns may include some that the plan does not have. */
  private Plan prune(Plan plan, ImmutableBitSet required) {
    if (plan instanceof Join join) {
      return pruneJoin(join, required);
    } else if (plan instanceof FirstMatches first && changesNothing(first, required)) {
      return prune(first.pairs().left(), required);
    }
    Plan trimmed = trim(plan, required);
    if (isIdle(trimmed, required)) {
      return prune(trimmed.inputs().get(0), required.except(plan.defines()));
    } else if (trimmed instanceof Reuse reuse) {
      read.merge(
          reuse.subplan(), ImmutableBitSet.of(reuse.sources().values()), ImmutableBitSet::union);
    }
    boolean hidesInput = trimmed instanceof Aggregate || trimmed instanceof Positional;
    ImmutableBitSet needed =
        hidesInput ? trimmed.uses() : required.except(plan.defines()).union(trimmed.uses());
    return trimmed.mapInputs(input -> prune(input, needed));
  }

  private static Plan trim(Plan plan, ImmutableBitSet required) {
    if (plan instanceof Compute compute) {
      return new Compute(compute.input(), retain(compute.definitions(), required));
    } else if (plan instanceof Window window) {
      return new Window(window.input(), retain(window.calls(), required));
    } else if (plan instanceof Reuse reuse) {
      return new Reuse(reuse.subplan(), retain(reuse.sources(), required));
    } else if (plan instanceof Aggregate aggregate) {
      return new Aggregate(
          aggregate.input(),
          aggregate.sets(),
          aggregate.carried().intersect(required),
          retain(aggregate.calls(), required));
    } else if (plan instanceof Positional union && union.isUnionAll()) {
      int[] kept =
          IntStream.range(0, union.outputs().size())
              .filter(position -> required.get(union.outputs().get(position)))
              .toArray();
      List<Projected> branches =
          union.branches().stream()
              .map(branch -> new Projected(branch.plan(), select(branch.columns(), kept)))
              .toList();
      return new Positional(union.operator(), branches, select(union.outputs(), kept));
    }
    return plan;
  }

  private static boolean isIdle(Plan plan, ImmutableBitSet required) {
    if (plan instanceof Aggregate aggregate) {
      return aggregate.calls().isEmpty()
          && aggregate.sets().size() == 1
          && !aggregate.isGlobal()
          && Uniqueness.isUnique(aggregate.input(), aggregate.keys());
    }
    return (plan instanceof Compute || plan instanceof Window || plan instanceof Numbered)
        && !plan.defines().intersects(required);
  }

  private Plan pruneJoin(Join join, ImmutableBitSet required) {
    if (changesNothing(join, required)) {
      return prune(join.left(), required);
    }
    boolean showsRight = join.type().projectsRight();
    ImmutableBitSet needed = required.union(join.uses());
    Plan right = showsRight ? prune(join.right(), needed) : prune(asSet(join.right()), join.uses());
    Plan left = prune(join.left(), needed.union(Plans.outerColumns(right)));
    return join.with(left, right, join.conditions());
  }

  private static boolean changesNothing(Join join, ImmutableBitSet required) {
    return switch (join.type()) {
      case LEFT_MARK -> !required.intersects(join.defines());
      case LEFT ->
          !required.intersects(join.right().columns()) && Uniqueness.matchesAtMostOnce(join);
      case INNER ->
          join.conditions().isEmpty()
              && Uniqueness.isExactlyOneRow(join.right())
              && !required.intersects(join.right().columns());
      default -> false;
    };
  }

  private static boolean changesNothing(FirstMatches first, ImmutableBitSet required) {
    return first.pairs().type() == JoinRelType.LEFT
        && !required.intersects(first.pairs().right().columns())
        && first.matchesAtMostOnce();
  }

  /** Drops the ORDER BY and DISTINCT of a plan in which a join only looks for a match. */
  private static Plan asSet(Plan plan) {
    if (plan instanceof Compute) {
      return plan.mapInputs(Pruning::asSet);
    }
    boolean idle =
        (plan instanceof Sort sort && !sort.dropsRows())
            || (plan instanceof Aggregate aggregate
                && aggregate.calls().isEmpty()
                && aggregate.sets().size() == 1
                && !aggregate.isGlobal());
    return idle ? asSet(plan.inputs().get(0)) : plan;
  }

  private static <T> Map<Integer, T> retain(Map<Integer, T> byColumn, ImmutableBitSet required) {
    Map<Integer, T> kept = new TreeMap<>(byColumn);
    kept.keySet().removeIf(column -> !required.get(column));
    return kept;
  }

  private static List<Integer> select(List<Integer> columns, int[] positions) {
    return Arrays.stream(positions).mapToObj(columns::get).toList();
  }
}
