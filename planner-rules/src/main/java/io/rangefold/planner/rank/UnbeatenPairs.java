package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Comparison;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Positional;
import io.rangefold.planner.plan.Projected;
import io.rangefold.planner.plan.SameRows;
import io.rangefold.planner.plan.Subplan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the pairs of a join where a query keeps those that no other pair of their group beats. A
 * pair with a NULL is compared with none, and so is kept too.
 *
 * <pre>
 * AntiJoin(k = k', x' &gt; x)            UnionAll
 *   pairs                        =>      Filter(RANK() by k, ordered by x DESC = 1, no NULLs) pairs
 *   pairs                                Filter(k IS NULL) pairs
 *                                        Filter(k IS NOT NULL, x IS NULL) pairs
 * </pre>
 *
 * Each test for NULL has a branch of its own, so that it can move to one side of the join.
 */
record UnbeatenPairs(Planning planning) {
  /** Returns null for any other anti join. */
  @Nullable Plan of(Plan rows, Plan others, List<RexNode> conditions) {
    Map<Integer, RexNode> twins = SameRows.twins(rows, others, planning);
    if (twins == null) {
      Plan unbeaten = rows instanceof Filter filter ? of(filter.input(), others, conditions) : null;
      return unbeaten == null ? null : rows.mapInputs(unused -> unbeaten);
    }
    ImmutableBitSet.Builder keys = ImmutableBitSet.builder();
    List<TopK.Key> order = new ArrayList<>();
    for (RexNode condition : conditions) {
      Comparison test = Comparison.of(condition, others.columns());
      if (test == null
          || !(test.outside() instanceof RexInputRef own)
          || !Expressions.replace(test.inside(), twins).equals(own)) {
        return null;
      } else if (test.kind() == SqlKind.EQUALS) {
        keys.set(own.getIndex());
      } else if (test.kind() == SqlKind.GREATER_THAN || test.kind() == SqlKind.LESS_THAN) {
        order.add(new TopK.Key(own, test.isLowerBound(), false));
      } else {
        return null;
      }
    }
    ExtremeRows extremes = new ExtremeRows(rows, keys.build(), new TopK(order, 1, true));
    return order.size() == 1 && extremes.arePairs(planning) ? union(extremes) : null;
  }

  private Plan union(ExtremeRows extremes) {
    Subplan shared = new Subplan(extremes.rows());
    List<Integer> columns = extremes.rows().columns().asList();
    List<RexNode> compared =
        Expressions.concat(planning.refs(extremes.keys()), List.of(extremes.value()));
    List<Projected> branches = new ArrayList<>();
    for (int nulls = 0; nulls <= compared.size(); nulls++) {
      Projected copy = shared.readAgain(columns, planning);
      IntUnaryOperator renumber = column -> copy.columns().get(columns.indexOf(column));
      List<RexNode> tests = Expressions.renumber(firstNullAt(nulls, compared), renumber);
      ExtremeRows own =
          new ExtremeRows(
              copy.plan(),
              Expressions.columns(Expressions.renumber(planning.refs(extremes.keys()), renumber)),
              extremes.top().mapValues(value -> Expressions.renumber(value, renumber)));
      Plan rows =
          nulls < compared.size() ? Filter.of(copy.plan(), tests) : own.ranked(tests, planning);
      branches.add(new Projected(rows, copy.columns()));
    }
    RelNode anyRow = LogicalValues.createOneRow(planning.cluster());
    return new Positional(LogicalUnion.create(List.of(anyRow, anyRow), true), branches, columns);
  }

  /** That the first NULL among some values is at a position. None is, if that is their number. */
  private List<RexNode> firstNullAt(int position, List<RexNode> values) {
    return IntStream.range(0, Math.min(position + 1, values.size()))
        .mapToObj(i -> planning.call(i < position ? IS_NOT_NULL : IS_NULL, values.get(i)))
        .toList();
  }
}
