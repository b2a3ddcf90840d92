package io.rangefold.planner.rewrite;

import static io.rangefold.planner.plan.Expressions.concat;
import static io.rangefold.planner.plan.Expressions.readsOnly;
import static io.rangefold.planner.plan.Expressions.rejectNulls;

import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expand;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Numbered;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves each condition as near to the tables as it can go without changing a value or adding an
 * error.
 *
 * <pre>
 * Filter(a.k = b.k, a.k &lt; 5, 1 / b.x &gt; 2)      Join(a.k = b.k, 1 / b.x &gt; 2)
 *   Join                                   =>     Filter(a.k &lt; 5) a
 *     a, b                                        Filter(b.k &lt; 5) b
 * </pre>
 */
public final class FilterPushdown {
  private final Planning planning;
  private final ImpliedConditions implied;

  public FilterPushdown(Planning planning) {
    this.planning = planning;
    this.implied = new ImpliedConditions(planning);
  }

  public Plan apply(Plan plan) {
    return push(plan, List.of());
  }

  private Plan push(Plan plan, List<RexNode> conditions) {
    planning.checkCancelled();
    if (plan instanceof Filter filter) {
      return push(filter.input(), concat(filter.conditions(), conditions));
    } else if (plan instanceof Join join) {
      return pushIntoJoin(join, conditions);
    } else if (plan instanceof FirstMatches first && !first.padsLeft()) {
      return pushIntoFirstMatches(first, conditions);
    } else if (conditions.isEmpty()) {
      return plan.mapInputs(this::apply);
    } else if (plan instanceof Positional operation && operation.isSetOperation()) {
      return pushIntoBranches(operation, conditions);
    }
    Split split = split(conditions, riskAllowed(plan), below(plan));
    return Filter.of(plan.mapInputs(input -> push(input, split.below())), split.above());
  }

  /** A condition that may fail can pass an operator only if that drops no row or value. */
  private static Risk riskAllowed(Plan plan) {
    if (plan instanceof Expand expand && !expand.padded()) {
      return Risk.NONE;
    }
    boolean keepsAll =
        plan instanceof Join join
            ? join.type().isOuterJoin() || join.type() == JoinRelType.LEFT_MARK
            : !(plan instanceof Positional operation) || operation.isUnionAll();
    return keepsAll ? Risk.ERROR : Risk.NONE;
  }

  /** How a condition reads beneath an operator that has one input, if it may go there. */
  private Function<RexNode, @Nullable RexNode> below(Plan plan) {
    if (plan instanceof Compute compute) {
      return condition -> {
        RexNode inlined = Expressions.inline(condition, compute.definitions());
        return inlined == null || inlined.equals(condition)
            ? inlined
            : planning.simplifier().simplify(inlined);
      };
    } else if (plan instanceof Aggregate aggregate && !aggregate.hasEmptySet()) {
      ImmutableBitSet inEverySet =
          aggregate.sets().stream().reduce(ImmutableBitSet::intersect).orElseThrow();
      return onGroups(inEverySet.union(aggregate.carried()));
    } else if (plan instanceof Window window) {
      return onGroups(window.partitionKeys());
    } else if (plan instanceof Numbered
        || plan instanceof Expand
        || (plan instanceof Sort sort && !sort.dropsRows())) {
      return within(plan.inputs().get(0).columns());
    }
    return condition -> null;
  }

  private static Function<RexNode, @Nullable RexNode> within(ImmutableBitSet columns) {
    return condition -> readsOnly(condition, columns) ? condition : null;
  }

  /** The conditions that keep or drop whole groups of rows with equal keys. */
  private static Function<RexNode, @Nullable RexNode> onGroups(ImmutableBitSet keys) {
    return condition ->
        readsOnly(condition, keys) && Expressions.respectsEquality(condition) ? condition : null;
  }

  private record Split(List<RexNode> below, List<RexNode> above) {}

  /** A condition that may fail never overtakes one before it, which may be its guard. */
  private Split split(
      List<RexNode> conditions, Risk allowed, Function<RexNode, @Nullable RexNode> move) {
    Split split = new Split(new ArrayList<>(), new ArrayList<>());
    for (RexNode condition : conditions) {
      RexNode moved = move.apply(condition);
      if (moved != null && Risk.of(moved).atMost(split.above().isEmpty() ? allowed : Risk.NONE)) {
        split.below().addAll(planning.simplifier().conjuncts(moved));
      } else {
        split.above().add(condition);
      }
    }
    return split;
  }

  private Plan pushIntoBranches(Positional operation, List<RexNode> conditions) {
    ImmutableBitSet columns = operation.columns();
    Split split =
        split(
            conditions,
            riskAllowed(operation),
            operation.isUnionAll() ? within(columns) : onGroups(columns));
    List<Projected> branches = new ArrayList<>();
    for (Projected branch : operation.branches()) {
      Map<Integer, RexNode> sources = new HashMap<>();
      for (int i = 0; i < branch.columns().size(); i++) {
        sources.put(operation.outputs().get(i), planning.ref(branch.columns().get(i)));
      }
      Plan filtered = push(branch.plan(), Expressions.replace(split.below(), sources));
      branches.add(new Projected(filtered, branch.columns()));
    }
    return Filter.of(
        new Positional(operation.operator(), branches, operation.outputs()), split.above());
  }

  private Plan pushIntoJoin(Join join, List<RexNode> conditions) {
    Plan narrowed = conditions.isEmpty() ? null : narrow(join, conditions);
    if (narrowed != null) {
      return apply(narrowed);
    } else if (join.type() == JoinRelType.FULL) {
      return Filter.of(join.mapInputs(this::apply), conditions);
    } else if (join.type() == JoinRelType.INNER) {
      Split split = splitAtVolatile(concat(join.conditions(), conditions));
      return Filter.of(pushOwn(join, split.below(), List.of()), split.above());
    }
    ImmutableBitSet left = join.left().columns();
    Split split = split(conditions, riskAllowed(join), within(left));
    List<RexNode> toLeft = concat(split.below(), implied.byDisjunctions(split.above(), left));
    return Filter.of(pushOwn(join, join.conditions(), toLeft), split.above());
  }

  /**
   * A condition from above may drop whole left rows, but must not change which matches are first.
   */
  private Plan pushIntoFirstMatches(FirstMatches first, List<RexNode> conditions) {
    Join written = first.pairs();
    Join join =
        rejectNulls(conditions, written.right().columns())
            ? as(JoinRelType.INNER, written)
            : written;
    Split split = split(conditions, riskAllowed(join), within(join.left().columns()));
    return Filter.of(first.of(pushOwn(join, join.conditions(), split.below())), split.above());
  }

  private Split splitAtVolatile(List<RexNode> conditions) {
    return split(conditions, Risk.ERROR, condition -> condition);
  }

  /** Moves a join's own conditions, and those that follow from them, into its inputs. */
  private Join pushOwn(Join join, List<RexNode> conditions, List<RexNode> fromAbove) {
    ImmutableBitSet leftColumns = join.left().columns();
    ImmutableBitSet rightColumns = join.right().columns();
    Split right = split(conditions, Risk.NONE, within(rightColumns));
    List<RexNode> kept = right.above();
    List<RexNode> toLeft = fromAbove;
    if (join.type().canPushLeftFromWithin()) {
      Split left = split(kept, Risk.NONE, within(leftColumns));
      kept = left.above();
      toLeft = concat(concat(left.below(), toLeft), implied.byDisjunctions(kept, leftColumns));
      Plan filteredRight = Filter.of(join.right(), right.below());
      toLeft.addAll(implied.byEqualities(kept, filteredRight, leftColumns));
    }
    Plan left = push(join.left(), toLeft);
    List<RexNode> toRight = concat(right.below(), implied.byDisjunctions(kept, rightColumns));
    toRight.addAll(implied.byEqualities(kept, left, rightColumns));
    return join.with(left, push(join.right(), toRight), List.copyOf(new LinkedHashSet<>(kept)));
  }

  /** The filtered join as a join that keeps fewer rows, or null if the filter allows none. */
  private @Nullable Plan narrow(Join join, List<RexNode> conditions) {
    if (join.type() == JoinRelType.LEFT_MARK) {
      return markAsFilter(join, conditions);
    } else if (!join.type().isOuterJoin()) {
      return null;
    }
    boolean full = join.type() == JoinRelType.FULL;
    if (rejectNulls(conditions, join.right().columns())) {
      Join narrowed =
          full
              ? new Join(
                  JoinRelType.LEFT,
                  /* left= */ join.right(),
                  /* right= */ join.left(),
                  join.conditions())
              : as(JoinRelType.INNER, join);
      return Filter.of(narrowed, conditions);
    } else if (full) {
      return rejectNulls(conditions, join.left().columns())
          ? Filter.of(as(JoinRelType.LEFT, join), conditions)
          : null;
    }
    return keepsOnlyPadded(join, conditions) ? Filter.of(padded(join), conditions) : null;
  }

  private @Nullable Plan markAsFilter(Join join, List<RexNode> conditions) {
    int mark = join.defines().nth(0);
    for (RexNode condition : conditions) {
      boolean negated = condition.isA(SqlKind.NOT);
      if ((negated ? ((RexCall) condition).getOperands().get(0) : condition)
          .equals(planning.ref(mark))) {
        Join filtering = as(negated ? JoinRelType.ANTI : JoinRelType.SEMI, join);
        return Filter.of(
            Compute.of(filtering, Map.of(mark, planning.rex().makeLiteral(!negated))), conditions);
      }
    }
    return null;
  }

  /** Recognises {@code a LEFT JOIN b ON a.k = b.k WHERE b.k IS NULL}. */
  private static boolean keepsOnlyPadded(Join join, List<RexNode> conditions) {
    return conditions.stream()
        .anyMatch(
            condition ->
                condition.isA(SqlKind.IS_NULL)
                    && ((RexCall) condition).getOperands().get(0) instanceof RexInputRef ref
                    && join.right().columns().get(ref.getIndex())
                    && rejectNulls(join.conditions(), ImmutableBitSet.of(ref.getIndex())));
  }

  /** The rows that a left join pads. */
  private Plan padded(Join join) {
    Map<Integer, RexNode> nulls = new HashMap<>();
    for (int column : join.right().columns()) {
      nulls.put(column, planning.nullOf(planning.ref(column).getType()));
    }
    return Compute.of(as(JoinRelType.ANTI, join), nulls);
  }

  private static Join as(JoinRelType type, Join join) {
    return new Join(type, join.left(), join.right(), join.conditions());
  }
}
