package io.rangefold.planner.order;

import io.rangefold.planner.order.JoinGraph.Relation;
import io.rangefold.planner.order.JoinTrees.Tree;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The ways to divide a graph's relations between the two inputs of its top join, which alone can be
 * folded. Sizes are {@linkplain Estimator#pessimistic pessimistic}, and cross products are allowed:
 * events times a few horizons are far fewer than events times readings.
 */
final class TopJoins {
  /** There are two to the power of this many sets of relations. */
  private static final int MAX_RELATIONS = 12;

  private static final Set<SqlKind> LOGIC =
      EnumSet.of(
          SqlKind.AND, SqlKind.OR, SqlKind.NOT, SqlKind.CASE, SqlKind.IS_TRUE, SqlKind.IS_NOT_TRUE);

  /** The left input has the relation that was written first. */
  record Split(Tree left, Tree right) {
    double largerRows() {
      return Math.max(left.estimate().rows(), right.estimate().rows());
    }
  }

  private final AggregatedPairs query;
  private final JoinGraph graph;
  private final JoinTrees trees;
  private final double manyRows;
  private final List<Split> splits = new ArrayList<>();

  TopJoins(AggregatedPairs query, JoinGraph graph, Growth growth, Planning planning) {
    this.query = query;
    this.graph = graph;
    trees = new JoinTrees(graph, planning);
    manyRows = Growth.MANY * growth.largestInput(query.joins());
    int count = graph.relations().size();
    @Nullable Tree[] sets = new Tree[count <= MAX_RELATIONS ? 1 << count : 0];
    for (int set = 1; set < sets.length; set++) {
      planning.checkCancelled();
      int last = Integer.highestOneBit(set);
      sets[set] =
          set == last
              ? leaf(Integer.numberOfTrailingZeros(set), growth)
              : joined(sets[set ^ last], sets[last]);
    }
    for (int set = 1; set < sets.length; set += 2) {
      Tree left = sets[set];
      Tree right = sets[sets.length - 1 - set];
      if (left != null && right != null && trees.canJoin(left, right)) {
        splits.add(new Split(left, right));
      }
    }
  }

  /** Empty if there are too many relations. */
  List<Split> all() {
    return splits;
  }

  /** The whole tree, with each input's relations in their written order. */
  Plan plan(Split split) {
    return trees.join(split.left, split.right).plan();
  }

  /**
   * A split that folds at much less cost than the one with the given left input, if there is one.
   */
  Optional<Split> betterThan(ImmutableBitSet left) {
    double given =
        splits.stream()
            .filter(split -> split.left.relations().equals(left) && hasManyPairs(split))
            .mapToDouble(this::cost)
            .findAny()
            .orElse(0);
    return splits.stream()
        .min(Comparator.comparingDouble(this::cost))
        .filter(best -> 2 * cost(best) < given);
  }

  private boolean hasManyPairs(Split split) {
    return Math.max(
            split.largerRows(),
            trees.joinPessimistically(split.left, split.right).estimate().rows())
        > manyRows;
  }

  /**
   * A fold reads its inputs, and emits each row of one for each group of the other. Every function
   * that needs both sides makes it less likely that there is a fold at all.
   */
  private double cost(Split split) {
    ImmutableBitSet keys = query.sources(query.aggregate().keys());
    double emitted =
        Math.min(emitted(split.left, split.right, keys), emitted(split.right, split.left, keys));
    long mixed =
        Stream.concat(
                query.projections().stream().flatMap(definitions -> definitions.values().stream()),
                graph.tests().stream())
            .flatMap(expression -> mixedCalls(expression, split.left.columns()))
            .count();
    return (split.largerRows() + emitted) * (1 + 2 * Math.log1p((double) mixed));
  }

  private static double emitted(Tree kept, Tree folded, ImmutableBitSet keys) {
    return kept.estimate().rows() * folded.estimate().groups(keys.intersect(folded.columns()));
  }

  /** The calls that read both sides, other than comparisons and the logic that combines them. */
  static Stream<RexCall> mixedCalls(RexNode expression, ImmutableBitSet left) {
    if (!(expression instanceof RexCall call) || !Expressions.straddles(call, left)) {
      return Stream.empty();
    }
    return Stream.concat(
        call.isA(LOGIC) || call.isA(SqlKind.BINARY_COMPARISON) ? Stream.empty() : Stream.of(call),
        call.getOperands().stream().flatMap(operand -> mixedCalls(operand, left)));
  }

  private Tree leaf(int index, Growth growth) {
    Relation relation = graph.relations().get(index);
    return new Tree(
        ImmutableBitSet.of(index),
        relation.plan(),
        relation.columns(),
        growth.of(relation.plan()),
        0,
        ImmutableBitSet.of());
  }

  private @Nullable Tree joined(@Nullable Tree left, @Nullable Tree right) {
    return left != null && right != null && trees.canJoin(left, right)
        ? trees.joinPessimistically(left, right)
        : null;
  }
}
