package io.rangefold.planner.order;

import io.rangefold.planner.order.JoinGraph.Relation;
import io.rangefold.planner.order.JoinTrees.Tree;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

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
  private final Growth growth;

  /** By the bits of their relations, and empty for a set that cannot be joined. */
  private final Map<Integer, Optional<Tree>> known = new HashMap<>();

  /** The bits of all the relations, or 0 if there are too many. */
  private final int everything;

  private final Planning planning;

  TopJoins(AggregatedPairs query, JoinGraph graph, Growth growth, Planning planning) {
    this.query = query;
    this.graph = graph;
    this.growth = growth;
    this.planning = planning;
    trees = new JoinTrees(graph, planning);
    manyRows = Growth.MANY * growth.largestInput(query.joins());
    int count = graph.relations().size();
    everything = count <= MAX_RELATIONS ? (1 << count) - 1 : 0;
  }

  /** Empty if there are too many relations. */
  List<Split> all() {
    return IntStream.range(0, everything).mapToObj(this::split).flatMap(Optional::stream).toList();
  }

  /** Tries small right inputs first, since a lookup table there usually settles it. */
  boolean anyMatch(Predicate<Split> test) {
    return IntStream.range(0, everything)
        .anyMatch(right -> split(everything ^ right).filter(test).isPresent());
  }

  private Optional<Split> split(int left) {
    return left % 2 == 0 || left >= everything ? Optional.empty() : inputs(left, everything ^ left);
  }

  private Optional<Split> inputs(int left, int right) {
    return tree(left)
        .flatMap(first -> tree(right).map(second -> new Split(first, second)))
        .filter(split -> trees.canJoin(split.left, split.right));
  }

  /** The relations of a set, joined in their written order. */
  private Optional<Tree> tree(int set) {
    Optional<Tree> tree = known.get(set);
    if (tree == null) {
      planning.checkCancelled();
      int last = Integer.highestOneBit(set);
      tree =
          set == last
              ? Optional.of(leaf(Integer.numberOfTrailingZeros(set)))
              : inputs(set ^ last, last)
                  .map(both -> trees.joinPessimistically(both.left, both.right));
      known.put(set, tree);
    }
    return tree;
  }

  /** The whole tree, with each input's relations in their written order. */
  Plan plan(Split split) {
    return trees.join(split.left, split.right).plan();
  }

  /**
   * A split that folds at much less cost than the one with the given left input, if there is one.
   */
  Optional<Split> betterThan(ImmutableBitSet left) {
    return split(left.asList().stream().mapToInt(relation -> 1 << relation).sum() & everything)
        .filter(this::hasManyPairs)
        .flatMap(
            given ->
                all().stream()
                    .min(Comparator.comparingDouble(this::cost))
                    .filter(best -> 2 * cost(best) < cost(given)));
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

  private Tree leaf(int index) {
    Relation relation = graph.relations().get(index);
    return new Tree(
        ImmutableBitSet.of(index),
        relation.plan(),
        relation.columns(),
        growth.of(relation.plan()),
        0,
        ImmutableBitSet.of());
  }
}
