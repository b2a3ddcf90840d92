package io.rangefold.planner.order;

import com.google.common.collect.ImmutableList;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins as relations and the conditions between them.
 *
 * <p>The right side of a left, semi, anti or mark join is a relation too, one that can be joined
 * only to a set that has the relations which its conditions read.
 */
final class JoinGraph {

  /**
   * One input.
   *
   * @param join the join whose right side this must remain; null if it is inner
   * @param needs the relations that must be on the left of that join
   */
  record Relation(Plan plan, ImmutableBitSet columns, @Nullable Join join, ImmutableBitSet needs) {}

  /**
   * A condition of an inner join, or of a filter among the joins.
   *
   * @param needs the relations that must be joined first: those that it reads, or all that were
   *     beneath it if they may be its guards
   */
  record Condition(RexNode test, ImmutableBitSet reads, ImmutableBitSet needs) {}

  private final List<Relation> relations = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<List<Integer>> equalColumns = new ArrayList<>();
  private final Map<Integer, Integer> relationOf = new HashMap<>();

  JoinGraph(Plan plan) {
    add(plan);
  }

  /** Whether a plan's top is a join that may be moved, perhaps under filters. */
  static boolean isJoinTree(Plan plan) {
    if (Risk.of(plan instanceof Window ? List.of() : plan.expressions()) == Risk.VOLATILE) {
      return false;
    } else if (plan instanceof Filter filter) {
      return isJoinTree(filter.input());
    }
    return plan instanceof Join join && join.type() != JoinRelType.FULL;
  }

  /** Whether each pair alone decides, in the same way every time, if it is a match. */
  static boolean isPlain(Join join) {
    return Risk.of(join.conditions()) != Risk.VOLATILE;
  }

  List<Relation> relations() {
    return relations;
  }

  List<Condition> conditions() {
    return conditions;
  }

  /** The conditions of all the joins, except the equalities between columns. */
  List<RexNode> tests() {
    List<RexNode> tests = new ArrayList<>(conditions.stream().map(Condition::test).toList());
    for (Relation relation : relations) {
      tests.addAll(relation.join() == null ? List.of() : relation.join().conditions());
    }
    return tests;
  }

  /** Sets of columns, each from another relation, that inner joins make equal. */
  List<List<Integer>> equalColumns() {
    return equalColumns;
  }

  /** Adds the relations of a plan, and returns them. */
  private ImmutableBitSet add(Plan plan) {
    if (!isJoinTree(plan)) {
      return addRelation(plan, plan.columns(), null, ImmutableBitSet.of());
    } else if (plan instanceof Filter filter) {
      ImmutableBitSet beneath = add(filter.input());
      filter.conditions().forEach(test -> addCondition(test, beneath));
      return beneath;
    }
    Join join = (Join) plan;
    ImmutableBitSet left = add(join.left());
    if (join.type() == JoinRelType.INNER) {
      ImmutableBitSet beneath = left.union(add(join.right()));
      join.conditions().forEach(test -> addCondition(test, beneath));
      return beneath;
    }
    ImmutableBitSet reads = readBy(join.conditions()).intersect(left);
    ImmutableBitSet needs =
        !reads.isEmpty() && Risk.of(join.conditions()).atMost(Risk.OVERFLOW) ? reads : left;
    return left.union(
        addRelation(join.right(), join.right().columns().union(join.defines()), join, needs));
  }

  private ImmutableBitSet addRelation(
      Plan plan, ImmutableBitSet columns, @Nullable Join join, ImmutableBitSet needs) {
    int index = relations.size();
    relations.add(new Relation(plan, columns, join, needs));
    columns.forEach(column -> relationOf.put(column, index));
    return ImmutableBitSet.of(index);
  }

  private void addCondition(RexNode test, ImmutableBitSet beneath) {
    if (!addEquality(test)) {
      ImmutableBitSet reads = readBy(List.of(test));
      boolean moves = !reads.isEmpty() && (Risk.isSafe(test) || links(test, reads));
      conditions.add(new Condition(test, reads, moves ? reads : beneath));
    }
  }

  /** Holding back a condition by which tables are joined would leave their cross product. */
  private boolean links(RexNode test, ImmutableBitSet reads) {
    if (reads.cardinality() == 1) {
      return false;
    }
    return Risk.of(test) == Risk.OVERFLOW
        || (test instanceof RexCall call
            && call.isA(SqlKind.BINARY_COMPARISON)
            && call.getOperands().stream().noneMatch(side -> readBy(List.of(side)).equals(reads)));
  }

  private boolean addEquality(RexNode test) {
    if (!test.isA(SqlKind.EQUALS)
        || !(((RexCall) test).getOperands().get(0) instanceof RexInputRef first)
        || !(((RexCall) test).getOperands().get(1) instanceof RexInputRef second)
        || !isInner(first)
        || !isInner(second)) {
      return false;
    }
    List<Integer> ofFirst = columnsEqualTo(first.getIndex());
    List<Integer> ofSecond = columnsEqualTo(second.getIndex());
    if (relationsOf(ofFirst).intersects(relationsOf(ofSecond))) {
      return ofFirst.size() > 1 && ofFirst.equals(ofSecond);
    }
    equalColumns.removeAll(List.of(ofFirst, ofSecond));
    equalColumns.add(ImmutableList.<Integer>builder().addAll(ofFirst).addAll(ofSecond).build());
    return true;
  }

  private boolean isInner(RexInputRef column) {
    Integer relation = relationOf.get(column.getIndex());
    return relation != null && relations.get(relation).join() == null;
  }

  private List<Integer> columnsEqualTo(int column) {
    return equalColumns.stream()
        .filter(columns -> columns.contains(column))
        .findAny()
        .orElse(List.of(column));
  }

  private ImmutableBitSet readBy(List<RexNode> tests) {
    return relationsOf(Expressions.columns(tests));
  }

  ImmutableBitSet relationsOf(Iterable<Integer> columns) {
    ImmutableBitSet.Builder found = ImmutableBitSet.builder();
    for (int column : columns) {
      Integer relation = relationOf.get(column);
      if (relation != null) {
        found.set(relation);
      }
    }
    return found.build();
  }
}
