package io.rangefold.engine.statement;

import io.rangefold.engine.catalog.StoredTable;
import io.rangefold.engine.catalog.TransitionTable;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.Field;
import java.util.List;

/**
 * A CHECK constraint that is ready to test rows.
 *
 * @param violations reads a transition table, and gives some columns of the rows that fail
 * @param shown those columns
 * @param rule the constraint, as an error describes it
 */
record CompiledCheck(Operator violations, List<Field> shown, String rule) {
  void test(Query query, TableVersion rows) {
    TransitionTable.bind(query, rows);
    try (OrderedReader failing = new OrderedReader(query, violations.open(query))) {
      Batch batch = failing.next();
      if (batch != null) {
        throw new RangefoldException(
            ErrorCode.CHECK_VIOLATION,
            "A row with %s fails %s".formatted(StoredTable.describeRow(query, shown, batch), rule));
      }
    }
  }
}
