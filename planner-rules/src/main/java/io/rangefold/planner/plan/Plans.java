package io.rangefold.planner.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Walks over whole plans. */
public final class Plans {
  private Plans() {}

  /** Visits each operator, but not those of subplans. */
  public static void forEach(Plan plan, Consumer<Plan> visitor) {
    visitor.accept(plan);
    for (Plan input : plan.inputs()) {
      forEach(input, visitor);
    }
  }

  /** The columns that a plan takes from the queries around it. */
  public static ImmutableBitSet outerColumns(Plan plan) {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    ImmutableBitSet.Builder defined = ImmutableBitSet.builder();
    forEach(
        plan,
        operator -> {
          used.addAll(operator.uses());
          defined.addAll(operator.defines());
        });
    return used.build().except(defined.build());
  }

  public static boolean isCorrelated(Plan plan) {
    return !outerColumns(plan).isEmpty();
  }

  /** Replaces outer columns throughout a plan. */
  public static Plan replaceOuter(Plan plan, Map<Integer, RexNode> replacements) {
    return mapExpressions(plan, expression -> Expressions.replace(expression, replacements));
  }

  /** Rewrites every expression of a plan that may use outer columns. */
  public static Plan mapExpressions(Plan plan, UnaryOperator<RexNode> rewrite) {
    return mapOwn(plan.mapInputs(input -> mapExpressions(input, rewrite)), rewrite);
  }

  /** Replaces the outer columns that the top operator uses. */
  public static Plan replaceOwn(Plan plan, Map<Integer, RexNode> replacements) {
    return mapOwn(plan, expression -> Expressions.replace(expression, replacements));
  }

  private static Plan mapOwn(Plan plan, UnaryOperator<RexNode> rewrite) {
    if (plan instanceof Filter filter) {
      return Filter.of(filter.input(), filter.conditions().stream().map(rewrite).toList());
    } else if (plan instanceof Join join) {
      return join.with(join.left(), join.right(), join.conditions().stream().map(rewrite).toList());
    } else if (plan instanceof FirstMatches first) {
      return new FirstMatches(
          (Join) mapOwn(first.pairs(), rewrite), first.top().mapValues(rewrite));
    } else if (plan instanceof Compute compute) {
      Map<Integer, RexNode> definitions = new HashMap<>(compute.definitions());
      definitions.replaceAll((column, value) -> rewrite.apply(value));
      return Compute.of(compute.input(), definitions);
    }
    return plan;
  }

  /** Runs a pass over a plan and then over each of its subplans, even those that the pass makes. */
  public static Plan rewriteAll(Plan plan, UnaryOperator<Plan> pass) {
    return rewriteAll(plan, pass, new HashSet<>());
  }

  private static Plan rewriteAll(Plan plan, UnaryOperator<Plan> pass, Set<Subplan> seen) {
    Plan rewritten = pass.apply(plan);
    for (Reuse reader : readersIn(rewritten)) {
      if (seen.add(reader.subplan())) {
        reader.subplan().rewrite(inner -> rewriteAll(inner, pass, seen));
      }
    }
    return rewritten;
  }

  /** The readers of each subplan, at any depth. A subplan comes after those that it reads. */
  public static Map<Subplan, List<Reuse>> readers(Plan plan) {
    Map<Subplan, List<Reuse>> readers = new LinkedHashMap<>();
    addReaders(plan, readers);
    return readers;
  }

  private static void addReaders(Plan plan, Map<Subplan, List<Reuse>> readers) {
    for (Reuse reader : readersIn(plan)) {
      if (!readers.containsKey(reader.subplan())) {
        addReaders(reader.subplan().plan(), readers);
      }
      readers.computeIfAbsent(reader.subplan(), subplan -> new ArrayList<>()).add(reader);
    }
  }

  private static List<Reuse> readersIn(Plan plan) {
    List<Reuse> readers = new ArrayList<>();
    forEach(
        plan,
        operator -> {
          if (operator instanceof Reuse reuse) {
            readers.add(reuse);
          }
        });
    return readers;
  }
}
