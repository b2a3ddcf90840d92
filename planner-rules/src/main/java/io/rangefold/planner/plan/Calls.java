package io.rangefold.planner.plan;

import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes aggregate calls. */
public final class Calls {
  private Calls() {}

  /** The call over columns that have other numbers. */
  public static AggregateCall renumber(AggregateCall call, Map<Integer, Integer> numbers) {
    IntUnaryOperator number = column -> numbers.getOrDefault(column, column);
    return call.withArgList(call.getArgList().stream().map(number::applyAsInt).toList())
        .withFilter(number.applyAsInt(call.filterArg))
        .withCollation(
            RelCollations.of(
                call.collation.getFieldCollations().stream()
                    .map(key -> key.withFieldIndex(number.applyAsInt(key.getFieldIndex())))
                    .toList()));
  }

  public static AggregateCall of(SqlAggFunction function, RelDataType type, Integer... arguments) {
    return AggregateCall.create(
        SqlParserPos.ZERO,
        function,
        /* distinct= */ false,
        /* approximate= */ false,
        /* ignoreNulls= */ false,
        List.of(),
        List.of(arguments),
        /* filterArg= */ -1,
        /* distinctKeys= */ null,
        RelCollations.EMPTY,
        type,
        /* name= */ null);
  }
}
