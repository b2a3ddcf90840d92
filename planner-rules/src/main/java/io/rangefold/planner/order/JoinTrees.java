package io.rangefold.planner.order;

import io.rangefold.planner.estimate.Estimate;
import io.rangefold.planner.estimate.Estimator;
import io.rangefold.planner.estimate.JoinSize;
import io.rangefold.planner.order.JoinGraph.Condition;
import io.rangefold.planner.order.JoinGraph.Relation;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds and prices trees over the relations of one graph. */
final class JoinTrees {
  /** What indexing a row of the smaller input costs, beside one for a probe or a result. */
  private static final double BUILD_COST = 3;

  /**
   * A way to join a set of relations.
   *
   * @param cost the rows that all its joins handle
   * @param left the relations of its top join's left input
   */
  record Tree(
      ImmutableBitSet relations,
      Plan plan,
      ImmutableBitSet columns,
      Estimate estimate,
      double cost,
      ImmutableBitSet left) {}

  private final JoinGraph graph;
  private final Planning planning;

  /** For each set of equal columns, the relations that it ties together. */
  private final List<ImmutableBitSet> links;

  JoinTrees(JoinGraph graph, Planning planning) {
    this.graph = graph;
    this.planning = planning;
    this.links = graph.equalColumns().stream().map(graph::relationsOf).toList();
  }

  /** The tree's lone relation, if that must stay on the right of its own join. */
  private @Nullable Relation attached(Tree tree) {
    Relation first = graph.relations().get(tree.relations().nth(0));
    return tree.relations().cardinality() == 1 && first.join() != null ? first : null;
  }

  /** Whether two disjoint trees may be joined, the first being the one written first. */
  boolean canJoin(Tree left, Tree right) {
    Relation attached = attached(right);
    return attached(left) == null
        && (attached == null || left.relations().contains(attached.needs()));
  }

  /** Whether joining two trees is more than a cross product. */
  boolean areLinked(Tree left, Tree right) {
    planning.checkCancelled();

    for (ImmutableBitSet link : links) {
      if (spans(link, left, right)) {
        return true;
      }
    }
    for (Condition condition : graph.conditions()) {
      if (spans(condition.reads(), left, right)
          && isNew(condition, left.relations(), right.relations())) {
        return true;
      }
    }
    return attached(right) != null;
  }

  /** The cost of a join, but for its results, which are the same however its set is split. */
  static double inputCost(Tree left, Tree right) {
    double first = left.estimate().rows();
    double second = right.estimate().rows();
    return left.cost()
        + right.cost()
        + Math.max(first, second)
        + BUILD_COST * Math.min(first, second);
  }

  Tree join(Tree left, Tree right) {
    List<Condition> own =
        graph.conditions().stream()
            .filter(each -> isNew(each, left.relations(), right.relations()))
            .toList();
    List<RexNode> conditions =
        equalities(left, right, ImmutableBitSet.union(own.stream().map(Condition::reads).toList()));
    own.forEach(condition -> conditions.add(condition.test()));
    Relation attached = attached(right);
    Join written = attached == null ? null : attached.join();
    Join join =
        written == null
            ? new Join(JoinRelType.INNER, left.plan(), right.plan(), conditions)
            : written.with(left.plan(), right.plan(), written.conditions());
    List<RexNode> after = written == null ? List.of() : conditions;
    Estimate joined =
        JoinSize.of(
            join.type(), left.estimate(), left.columns(), right.estimate(), join.conditions());
    return new Tree(
        left.relations().union(right.relations()),
        Filter.of(join, after),
        left.columns().union(right.columns()),
        after.isEmpty() ? joined : Estimator.filtered(joined, after),
        inputCost(left, right) + joined.rows(),
        left.relations());
  }

  /**
   * Joins trees whose estimates are pessimistic. A bound counts even if it needs a third relation.
   */
  Tree joinPessimistically(Tree left, Tree right) {
    Tree tree = join(left, right);
    Join join = (Join) (tree.plan() instanceof Filter filter ? filter.input() : tree.plan());
    List<RexNode> conditions = new ArrayList<>(join.conditions());
    for (Condition condition : graph.conditions()) {
      if (spans(condition.reads(), left, right) && !condition.test().isA(SqlKind.EQUALS)) {
        conditions.add(condition.test());
      }
    }
    Estimate estimate =
        JoinSize.pessimistic(
            join.type(), left.estimate(), left.columns(), right.estimate(), conditions);
    return new Tree(tree.relations(), tree.plan(), tree.columns(), estimate, 0, tree.left());
  }

  /** Whether a condition can be tested once two sets are joined, and was not before. */
  private static boolean isNew(Condition condition, ImmutableBitSet first, ImmutableBitSet second) {
    ImmutableBitSet needs = condition.needs();
    return first.union(second).contains(needs)
        && !wasTested(needs, first)
        && !wasTested(needs, second);
  }

  private static boolean wasTested(ImmutableBitSet needs, ImmutableBitSet relations) {
    return relations.contains(needs) && relations.cardinality() > 1;
  }

  private static boolean spans(ImmutableBitSet relations, Tree left, Tree right) {
    return relations.intersects(left.relations()) && relations.intersects(right.relations());
  }

  private List<RexNode> equalities(Tree left, Tree right, ImmutableBitSet read) {
    List<RexNode> equalities = new ArrayList<>();
    for (int i = 0; i < links.size(); i++) {
      if (spans(links.get(i), left, right)) {
        List<Integer> columns = graph.equalColumns().get(i);
        equalities.add(
            planning.call(
                SqlStdOperatorTable.EQUALS,
                narrowest(columns, left, read),
                narrowest(columns, right, read)));
      }
    }
    return equalities;
  }

  /**
   * Of columns that a tree has made equal, the one with the fewest values describes them best. But
   * one of a relation that the join reads anyway comes first, and leaves the join free of the
   * others.
   */
  private RexNode narrowest(List<Integer> columns, Tree tree, ImmutableBitSet read) {
    return planning.ref(
        columns.stream()
            .filter(tree.columns()::get)
            .min(
                Comparator.<Integer, Boolean>comparing(
                        c -> !read.intersects(graph.relationsOf(List.of(c))))
                    .thenComparingDouble(c -> tree.estimate().columns().apply(c).distinct()))
            .orElseThrow());
  }
}
