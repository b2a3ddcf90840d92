package io.rangefold.planner.convert;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.logical.TopKJoin;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Equalities;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.FirstMatches;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Numbered;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.Risk;
import io.rangefold.planner.plan.Subplan;
import io.rangefold.planner.plan.UnsupportedPlanException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/** Imports one join, and finds a place for the subqueries in its condition. */
final class JoinImporter {
  private final Planning planning;
  private final Importer importer;

  JoinImporter(Planning planning, Importer importer) {
    this.planning = planning;
    this.importer = importer;
  }

  Projected convert(org.apache.calcite.rel.core.Join join) {
    Projected left = importer.convert(join.getLeft());
    Projected right = importer.convert(join.getRight());
    Join pairs = new Join(JoinRelType.INNER, left.plan(), right.plan(), List.of());
    List<Integer> both = Importer.concat(left, right.columns());
    ExpressionImporter expressions = importer.expressionsOf(join, new Projected(pairs, both));
    JoinRelType type = join.getJoinType();
    List<RexNode> conditions = expressions.conjuncts(join.getCondition());
    if (join instanceof TopKJoin first) {
      TopK top = first.top().mapValues(expressions::convert);
      Join written = new Join(type, left.plan(), right.plan(), conditions);
      return new Projected(firstMatches(place(expressions.rows(), pairs, written), top), both);
    } else if (join instanceof AsofJoin asof) {
      return new Projected(
          asOf(type, pairs, conditions, expressions.convert(asof.getMatchCondition())), both);
    }
    if (type == JoinRelType.INNER && expressions.rows() != pairs) {
      return new Projected(Filter.of(expressions.rows(), conditions), both);
    }
    Join written =
        type == JoinRelType.RIGHT
            ? new Join(JoinRelType.LEFT, right.plan(), left.plan(), conditions)
            : new Join(type, left.plan(), right.plan(), conditions, markOf(type));
    Join placed = place(expressions.rows(), pairs, written);
    if (placed.isDependent() && !written.isDependent()) {
      placed =
          place(
              expressions.rows(),
              pairs,
              narrowed(written, expressions.rows().columns().except(pairs.columns())));
    }
    if (type == JoinRelType.FULL && placed.isDependent()) {
      return fullByRowId(placed, right, left);
    }
    return new Projected(
        placed, type.projectsRight() ? both : Importer.concat(left, placed.defines().asList()));
  }

  private static Plan firstMatches(Join pairs, TopK top) {
    if (pairs.isDependent()) {
      throw new UnsupportedPlanException(
          "A subquery in the condition of an ASOF join cannot refer to both its sides");
    }
    return new FirstMatches(pairs, top);
  }

  /** Calcite's own as-of join, which keeps its inequality apart. */
  private static Plan asOf(JoinRelType type, Join pairs, List<RexNode> keys, RexNode inequality) {
    Comparison bound = Objects.requireNonNull(Comparison.of(inequality, pairs.right().columns()));
    JoinRelType plain = type == JoinRelType.ASOF ? JoinRelType.INNER : JoinRelType.LEFT;
    List<RexNode> conditions = Expressions.concat(keys, List.of(inequality));
    return new FirstMatches(
        new Join(plain, pairs.left(), pairs.right(), conditions), bound.nearest());
  }

  private ImmutableBitSet markOf(JoinRelType type) {
    return type == JoinRelType.LEFT_MARK
        ? ImmutableBitSet.of(planning.newColumn("exists", SqlTypeName.BOOLEAN))
        : ImmutableBitSet.of();
  }

  /**
   * Moves the operators that subqueries put over the pairs into the join's inputs. One that needs
   * both goes to the right, which then depends on the left.
   */
  private static Join place(Plan operator, Plan pairs, Join join) {
    if (operator == pairs) {
      return join;
    }
    Join below = place(operator.inputs().get(0), pairs, join);
    Plan overLeft = over(below.left(), leftward(operator, below));
    return Plans.outerColumns(overLeft).intersects(below.right().columns())
        ? below.with(below.left(), over(below.right(), operator), below.conditions())
        : below.with(overLeft, below.right(), below.conditions());
  }

  /** A subquery of both sides reads left columns for the right ones that the join makes equal. */
  private static Plan leftward(Plan operator, Join join) {
    if (!(operator instanceof Join subquery)
        || !Plans.outerColumns(subquery.right()).intersects(join.left().columns())
        || !Risk.of(subquery.right()).atMost(Risk.OVERFLOW)) {
      return operator;
    }
    Map<Integer, RexNode> equal = Equalities.determining(join.conditions(), join.right().columns());
    equal.values().removeIf(value -> !Expressions.readsOnly(value, join.left().columns()));
    return subquery.with(
        subquery.left(), Plans.replaceOuter(subquery.right(), equal), subquery.conditions());
  }

  /**
   * Repeats a join's plain conditions on its right input, so that what needs both sides is computed
   * for the pairs that meet them, and not for all.
   *
   * @param computed the columns that the join's subqueries add
   */
  private static Join narrowed(Join join, ImmutableBitSet computed) {
    List<RexNode> early = new ArrayList<>();
    Risk allowed = Risk.ERROR;
    for (RexNode condition : join.conditions()) {
      if (!Expressions.columns(condition).intersects(computed)
          && Risk.of(condition).atMost(allowed)) {
        early.add(condition);
      } else {
        allowed = Risk.NONE;
      }
    }
    return join.with(join.left(), Filter.of(join.right(), early), join.conditions());
  }

  private static Plan over(Plan input, Plan operator) {
    return operator instanceof Join join
        ? join.with(input, join.right(), join.conditions())
        : operator.mapInputs(unused -> input);
  }

  /** A left join finds the matches; a full join on row ids then adds the unmatched right rows. */
  private Projected fullByRowId(Join join, Projected right, Projected left) {
    if (Plans.isCorrelated(right.plan())) {
      throw new UnsupportedPlanException(
          "A correlated FULL JOIN cannot have a subquery that refers to both its sides");
    }
    int rowId = planning.newColumn("row_id", SqlTypeName.BIGINT);
    Subplan numbered = new Subplan(new Numbered(right.plan(), rowId));
    List<Integer> columns = Importer.concat(right, List.of(rowId));
    Plan candidates = replace(join.right(), right.plan(), numbered.read(numbered.plan().columns()));
    Plan matches = new Join(JoinRelType.LEFT, join.left(), candidates, join.conditions());
    Projected all = numbered.readAgain(columns, planning);
    int width = right.columns().size();
    RexNode same =
        planning.call(EQUALS, planning.ref(rowId), planning.ref(all.columns().get(width)));
    return new Projected(
        join.with(matches, all.plan(), List.of(same)),
        Importer.concat(left, all.columns().subList(0, width)));
  }

  private static Plan replace(Plan plan, Plan old, Plan replacement) {
    return plan == old ? replacement : over(replace(plan.inputs().get(0), old, replacement), plan);
  }
}
