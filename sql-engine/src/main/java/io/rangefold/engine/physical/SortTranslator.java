package io.rangefold.engine.physical;

import com.google.common.math.LongMath;
import io.rangefold.engine.type.SortKeys;
import io.rangefold.engine.type.Types;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.sort.Sort;
import io.rangefold.runtime.sort.SortKey;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.calcite.rel.logical.LogicalSort;

/** Translates ORDER BY, with its OFFSET and LIMIT. */
final class SortTranslator {
  private SortTranslator() {}

  static Operator translate(LogicalSort sort, PlanBuilder plans) {
    List<SortKey> keys = SortKeys.of(sort.getCollation(), Types.columnTypes(sort.getRowType()));
    ToLongFunction<Query> offset = plans.flow().offset(sort);
    ToLongFunction<Query> fetch = plans.flow().fetch(sort);
    ToLongFunction<Query> wanted =
        query -> LongMath.saturatedAdd(offset.applyAsLong(query), fetch.applyAsLong(query));
    return plans.flow().limit(sort, new Sort(plans.build(sort.getInput()), keys, wanted));
  }
}
