package io.rangefold.planner.subquery;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN_OR_EQUAL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.PLUS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.ROW_NUMBER;

import io.rangefold.planner.plan.Compute;
import io.rangefold.planner.plan.Filter;
import io.rangefold.planner.plan.Plan;
import io.rangefold.planner.plan.Planning;
import io.rangefold.planner.plan.Ranks;
import io.rangefold.planner.plan.Sort;
import io.rangefold.planner.plan.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Applies OFFSET and LIMIT to each group of rows.
 *
 * <pre>
 * Limit 3(ORDER BY y)        =>      Filter(n &lt;= 3)
 *   rows, for each k                   Window(n = ROW_NUMBER() OVER (PARTITION BY k ORDER BY y))
 * </pre>
 */
final class Limits {
  private Limits() {}

  /**
   * Moves above a limit the values that its order does not read. They are then computed only for
   * the rows that it keeps, and are out of the way of its conditions.
   */
  static Plan beforeValues(Sort sort) {
    if (!(sort.input() instanceof Compute compute)) {
      return sort;
    }
    Map<Integer, RexNode> early = new HashMap<>(compute.definitions());
    Map<Integer, RexNode> late = new HashMap<>(early);
    Sort.orderOf(sort).forEach(key -> late.remove(key.getFieldIndex()));
    early.keySet().removeAll(late.keySet());
    return Compute.of(sort.mapInputs(unused -> Compute.of(compute.input(), early)), late);
  }

  /** Applies a sort's limits to each set of rows that agree on the keys. */
  static Plan within(Sort sort, Plan rows, ImmutableBitSet keys, Planning planning) {
    int column = planning.newColumn("row_number", SqlTypeName.BIGINT);
    RexNode position = planning.ref(column);
    List<RexNode> conditions = new ArrayList<>();
    RexNode zero = planning.rex().makeBigintLiteral(BigDecimal.ZERO);
    RexNode offset = Objects.requireNonNullElse(sort.offset(), zero);
    RexNode skipped =
        Double.isFinite(Sort.maxRows(offset)) ? offset : planning.coalesce(offset, zero);
    if (sort.offset() != null) {
      conditions.add(planning.call(GREATER_THAN, position, skipped));
    }
    double last = Sort.maxRows(offset) + sort.maxRows();
    if (last <= Integer.MAX_VALUE) {
      RexNode limit = planning.rex().makeBigintLiteral(BigDecimal.valueOf((long) last));
      conditions.add(planning.call(LESS_THAN_OR_EQUAL, position, limit));
    } else if (sort.fetch() != null) {
      conditions.add(
          planning.call(LESS_THAN_OR_EQUAL, position, last(skipped, sort.fetch(), planning)));
    }
    RexOver number = Ranks.over(ROW_NUMBER, keys, sort.order(planning), planning);
    return Filter.of(new Window(rows, Map.of(column, number)), conditions);
  }

  /** The last position that is kept. No group reaches a count that could overflow the sum. */
  private static RexNode last(RexNode skipped, RexNode fetch, Planning planning) {
    RexNode all = planning.rex().makeBigintLiteral(BigDecimal.valueOf(Long.MAX_VALUE / 2));
    if (Sort.maxRows(skipped) == 0) {
      return planning.coalesce(fetch, all);
    }
    RexNode sum =
        planning.rex().makeCall(planning.nullable(all.getType()), PLUS, List.of(skipped, fetch));
    List<RexNode> fits =
        Stream.of(skipped, fetch).map(n -> planning.call(LESS_THAN_OR_EQUAL, n, all)).toList();
    return planning.coalesce(planning.onlyIf(planning.and(fits), sum), all);
  }
}
