package io.rangefold.planner.subquery;

import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Join;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Plans;
import io.rangefold.planner.plan.Uniqueness;
import io.rangefold.planner.rewrite.FilterPushdown;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subquery that picks among the pairs of a join from being asked for each pair:
 *
 * <ol>
 *   <li>{@link LaterRows} makes NOT EXISTS a comparison with a MIN or MAX.
 *   <li>{@link SubquerySinking} moves a subquery to the side that it depends on, and the comparison
 *       with its value moves into the join.
 *   <li>{@link OwnExtreme} makes one top-k join of both, if the subquery reads the same rows as the
 *       join's other side.
 * </ol>
 *
 * After the second step the cost follows the inputs and the answer. The third saves a join.
 */
public final class ExtremeSubqueries {
  private final Planning planning;
  private final LaterRows laterRows;

  public ExtremeSubqueries(Planning planning) {
    this.planning = planning;
    this.laterRows = new LaterRows(planning);
  }

  public Plan apply(Plan plan) {
    return merge(sink(plan));
  }

  private Plan sink(Plan plan) {
    planning.checkCancelled();
    Plan rows = plan.mapInputs(this::sink);
    Plan sunk = null;
    if (rows instanceof Join join && join.type() == JoinRelType.ANTI) {
      sunk = laterRows.ofAntiJoin(join);
    } else if (rows instanceof Join join
        && (join.type() == JoinRelType.INNER || join.type() == JoinRelType.SEMI)) {
      sunk = sinkValue(join);
    } else if (rows instanceof Filter filter && isLeftJoin(filter.input())) {
      sunk = laterRows.ofLeftJoin((Join) filter.input(), filter.conditions());
    }
    return sunk == null ? rows : new FilterPushdown(planning).apply(sunk);
  }

  private static boolean isLeftJoin(Plan plan) {
    return plan instanceof Join join && join.type() == JoinRelType.LEFT;
  }

  private @Nullable Plan sinkValue(Join join) {
    Plan subquery = join.right();
    if (join.conditions().isEmpty()
        || !Uniqueness.isUnique(subquery, ImmutableBitSet.of())
        || !hasBounds(subquery)) {
      return null;
    }
    List<RexNode> compared = planning.refs(join.uses().except(subquery.columns()));
    Plan rows = new SubquerySinking(subquery, compared, false).into(join.left());
    boolean neverPads = Uniqueness.isExactlyOneRow(subquery);
    return rows != null
            && (neverPads || Expressions.rejectNulls(join.conditions(), subquery.columns()))
        ? Filter.of(rows, join.conditions())
        : null;
  }

  /** A subquery that is correlated only by equalities becomes a join that can be reordered. */
  private static boolean hasBounds(Plan subquery) {
    ImmutableBitSet outer = Plans.outerColumns(subquery);
    List<RexNode> expressions = new ArrayList<>();
    Plans.forEach(subquery, operator -> expressions.addAll(operator.expressions()));
    return expressions.stream()
        .anyMatch(each -> !each.isA(SqlKind.EQUALS) && Expressions.columns(each).intersects(outer));
  }

  private Plan merge(Plan plan) {
    planning.checkCancelled();
    Plan rows = plan.mapInputs(this::merge);
    if (rows instanceof Filter filter && isLeftJoin(filter.input())) {
      return filtered((Join) filter.input(), filter.conditions());
    }
    return rows instanceof Join join ? firstMatches(join) : rows;
  }

  private Plan filtered(Join join, List<RexNode> filter) {
    OwnExtreme own = OwnExtreme.of(join, planning);
    for (RexNode test : filter) {
      if (own != null && own.passesSomeMatch(planning.canonical(test))) {
        List<RexNode> conditions = Expressions.concat(join.conditions(), List.of(test));
        List<RexNode> rest = new ArrayList<>(filter);
        if (own.passesPadding(test)) {
          rest.remove(test);
        }
        return Filter.of(firstMatches(join.with(join.left(), join.right(), conditions)), rest);
      }
    }
    return Filter.of(join, filter);
  }

  private Plan firstMatches(Join join) {
    List<Join> orientations =
        switch (join.type()) {
          case INNER -> join.isDependent() ? List.of() : List.of(join, join.swapped());
          case LEFT -> List.of(join);
          default -> List.of();
        };
    for (Join oriented : orientations) {
      OwnExtreme own = OwnExtreme.of(oriented, planning);
      Plan first = own == null ? null : own.asFirstMatches(planning);
      if (first != null) {
        return first;
      }
    }
    return join;
  }
}
