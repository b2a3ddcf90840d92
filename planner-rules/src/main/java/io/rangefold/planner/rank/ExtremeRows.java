package io.rangefold.planner.rank;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;

import io.rangefold.planner.logical.TopK;
import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Expressions;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Ranks;
import io.rangefold.planner.plan.Reuse;
import io.rangefold.planner.plan.Window;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The rows that have the least or greatest value of their group.
 *
 * @param top their order, whose one key is a column
 */
record ExtremeRows(Plan rows, ImmutableBitSet keys, TopK top) {
  RexNode value() {
    return top.values().get(0);
  }

  /** Whether the rows are pairs of which a top-k join can leave out most. */
  boolean arePairs(Planning planning) {
    if (!(rows instanceof Reuse reuse)) {
      return RankedPairs.paysFor(rows, keys, top, planning);
    } else if (reuse.subplan().isMaterialized()) {
      return false;
    }
    Map<Integer, RexNode> sources = new HashMap<>();
    reuse.sources().forEach((column, source) -> sources.put(column, planning.ref(source)));
    return new ExtremeRows(new Compute(reuse.subplan().plan(), sources), keys, top)
        .arePairs(planning);
  }

  /** Finds them by their rank, and keeps those that meet the conditions. */
  Plan ranked(List<RexNode> conditions, Planning planning) {
    int rank = planning.newColumn("rank", SqlTypeName.BIGINT);
    RexOver call = Ranks.over(SqlStdOperatorTable.RANK, keys, top.order(), planning);
    RexNode first =
        planning.call(EQUALS, planning.ref(rank), planning.rex().makeBigintLiteral(BigDecimal.ONE));
    return Filter.of(
        new Window(rows, Map.of(rank, call)), Expressions.concat(List.of(first), conditions));
  }
}
