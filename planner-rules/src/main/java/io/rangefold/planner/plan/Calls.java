package io.rangefold.planner.plan;

import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Makes aggregate calls. */
public final class Calls {
  private Calls() {}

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
