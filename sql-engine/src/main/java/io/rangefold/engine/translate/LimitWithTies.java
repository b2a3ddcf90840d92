package io.rangefold.engine.translate;

import com.google.common.math.LongMath;
import io.rangefold.engine.function.Constants;
import io.rangefold.engine.typing.Casts;
import io.rangefold.engine.typing.SortKey;
import io.rangefold.engine.typing.Window;
import io.rangefold.engine.typing.WindowFunction;
import io.rangefold.runtime.type.DataType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Plans {@code FETCH FIRST n ROWS WITH TIES}, which keeps the rows whose RANK is at most n. It
 * appends the rank as a column.
 */
record LimitWithTies(Translator translator) {
  RelNode apply(RelNode rows, RelCollation collation, BoundQuery.Ordering ordering) {
    long taken = count(ordering.fetch(), Long.MAX_VALUE);
    long last = taken == 0 ? 0 : LongMath.saturatedAdd(count(ordering.offset(), 0), taken);
    Casts casts = translator.casts();
    List<RexNode> columns = translator.columnsOf(rows);
    List<SortKey> order =
        collation.getFieldCollations().stream()
            .map(
                key ->
                    new SortKey(
                        columns.get(key.getFieldIndex()),
                        key.direction.isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .toList();
    columns.add(new Window(List.of(), order).call(WindowFunction.RANK, List.of(), false, casts));
    RelNode ranked = LogicalProject.create(rows, List.of(), columns, (List<String>) null, Set.of());
    RexNode within =
        casts
            .builder()
            .makeCall(
                SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
                Util.last(translator.columnsOf(ranked)),
                casts.constant(DataType.BIGINT, last));
    RelNode kept = LogicalFilter.create(ranked, within);
    return order.isEmpty() && ordering.offset() == null
        ? kept
        : LogicalSort.create(kept, collation, ordering.offset(), null);
  }

  private static long count(@Nullable RexNode constant, long absent) {
    return constant != null && Constants.value(constant) instanceof Number rows
        ? rows.longValue()
        : absent;
  }
}
