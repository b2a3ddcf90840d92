package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.order.JoinGraph.Condition;
import io.rangefold.planner.order.JoinGraph.Relation;
import io.rangefold.planner.order.JoinTrees.Tree;
import io.rangefold.planner.plan.Aggregate;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.UnlessFails;
import io.rangefold.planner.plan.Window;
import io.rangefold.planner.rewrite.FilterPushdown;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reorders each tree of joins so that its joins handle the fewest rows: exhaustively for a few
 * relations, and beyond that by always making the smallest join next. A cross product is taken only
 * where no condition links what is left.
 *
 * <pre>
 * Join(a.k = c.id)                   Join(a.x &lt; b.x)
 *   Join(a.x &lt; b.x) a, b     =>        Join(a.k = c.id) a, c
 *   c                                  b
 * </pre>
 *
 * The results of the top join cost the same in every order. So a range join, which has many, rises
 * to the top, where an aggregate above can fold it. That is not left to the estimates, though:
 * under an aggregate, {@link TopJoins} may overrule the choice of the top join.
 */
public final class JoinOrder {
  /** The search tries three to the power of this many splits. */
  private static final int MAX_EXHAUSTIVE = 10;

  private final Planning planning;
  private final Estimator estimator = new Estimator();
  private final Growth growth = new Growth();

  public JoinOrder(Planning planning) {
    this.planning = planning;
  }

  public Plan apply(Plan plan) {
    return order(new OuterLookups(estimator, growth).apply(plan));
  }

  private Plan order(Plan plan) {
    AggregatedPairs query = AggregatedPairs.of(plan, growth);
    if (query != null) {
      return query.over(order(query.joins(), query));
    }
    return order(plan, null);
  }

  private Plan order(Plan plan, @Nullable AggregatedPairs above) {
    if (plan instanceof Window window && window.ranksUnsortedRows()) {
      // A top-k join needs a partition's keys on one side, as a fold needs those of a group.
      Plan groups = order(new Aggregate(window.input(), window.partitionKeys(), Map.of()));
      return new Window(groups.inputs().get(0), window.calls());
    } else if (!JoinGraph.isJoinTree(plan)) {
      return plan.mapInputs(this::order);
    }
    JoinGraph graph = new JoinGraph(plan);
    List<Tree> leaves = new ArrayList<>();
    for (Relation relation : graph.relations()) {
      ImmutableBitSet alone = ImmutableBitSet.of(leaves.size());
      Plan leaf = order(screened(relation, alone, graph));
      leaves.add(
          new Tree(alone, leaf, relation.columns(), estimator.of(leaf), 0, ImmutableBitSet.of()));
    }
    JoinTrees trees = new JoinTrees(graph, planning);
    Function<Tree, Tree> reorder =
        input -> best(input.relations().asList().stream().map(leaves::get).toList(), trees);
    Tree likely = best(leaves, trees);
    return Optional.ofNullable(above)
        .flatMap(query -> new TopJoins(query, graph, growth, planning).betterThan(likely.left()))
        .map(split -> trees.join(reorder.apply(split.left()), reorder.apply(split.right())))
        .orElse(likely)
        .plan();
  }

  private static Tree best(List<Tree> leaves, JoinTrees trees) {
    Tree best = leaves.size() <= MAX_EXHAUSTIVE ? cheapest(leaves, trees) : null;
    return best != null ? best : greedy(leaves, trees);
  }

  /**
   * A condition on one relation that may fail waits for its guards. Meanwhile a copy that cannot
   * fail drops the rows that it is certain to reject.
   */
  private Plan screened(Relation relation, ImmutableBitSet alone, JoinGraph graph) {
    Join join = relation.join();
    List<RexNode> waiting =
        join != null
            ? join.conditions()
            : graph.conditions().stream().map(Condition::test).toList();
    List<RexNode> screens = new ArrayList<>();
    for (RexNode test : waiting) {
      if (graph.relationsOf(Expressions.columns(test)).equals(alone) && !Risk.isSafe(test)) {
        screens.add(UnlessFails.of(planning.rex(), test));
      }
    }
    return screens.isEmpty()
        ? relation.plan()
        : new FilterPushdown(planning).apply(Filter.of(relation.plan(), screens));
  }

  /** Dynamic programming over the linked sets. Returns null if a cross product is needed. */
  private static @Nullable Tree cheapest(List<Tree> leaves, JoinTrees trees) {
    @Nullable Tree[] best = new Tree[1 << leaves.size()];
    for (int i = 0; i < leaves.size(); i++) {
      best[1 << i] = leaves.get(i);
    }
    for (int set = 1; set < best.length; set++) {
      Pair cheapest = null;
      // The left side keeps the relation that was written first.
      int rest = set & (set - 1);
      for (int part = rest; part != 0; part = (part - 1) & rest) {
        Tree left = best[set ^ part];
        Tree right = best[part];
        if (left != null
            && right != null
            && (cheapest == null || JoinTrees.inputCost(left, right) < cheapest.cost())
            && trees.canJoin(left, right)
            && trees.areLinked(left, right)) {
          cheapest = new Pair(left, right, JoinTrees.inputCost(left, right));
        }
      }
      if (cheapest != null) {
        best[set] = trees.join(cheapest.left(), cheapest.right());
      }
    }
    return best[best.length - 1];
  }

  private record Pair(Tree left, Tree right, double cost) {}

  private static Tree greedy(List<Tree> leaves, JoinTrees trees) {
    List<Tree> forest = new ArrayList<>(leaves);
    Map<ImmutableBitSet, Tree> tried = new HashMap<>();
    while (forest.size() > 1) {
      Tree linked = smallestJoin(forest, trees, tried, /* linkedOnly= */ true);
      Tree next =
          linked != null
              ? linked
              : Objects.requireNonNull(smallestJoin(forest, trees, tried, /* linkedOnly= */ false));
      forest.removeIf(tree -> tree.relations().intersects(next.relations()));
      forest.add(next);
      forest.sort(Comparator.comparingInt(tree -> tree.relations().nth(0)));
    }
    return forest.get(0);
  }

  private static @Nullable Tree smallestJoin(
      List<Tree> forest, JoinTrees trees, Map<ImmutableBitSet, Tree> tried, boolean linkedOnly) {
    Tree smallest = null;
    for (int i = 0; i < forest.size(); i++) {
      Tree left = forest.get(i);
      for (Tree right : forest.subList(i + 1, forest.size())) {
        if (trees.canJoin(left, right) && (!linkedOnly || trees.areLinked(left, right))) {
          Tree joined =
              tried.computeIfAbsent(
                  left.relations().union(right.relations()), set -> trees.join(left, right));
          if (smallest == null || joined.estimate().rows() < smallest.estimate().rows()) {
            smallest = joined;
          }
        }
      }
    }
    return smallest;
  }
}
