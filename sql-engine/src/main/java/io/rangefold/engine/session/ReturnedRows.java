package io.rangefold.engine.session;

import io.rangefold.engine.session.Planner.Bound;
import io.rangefold.engine.statement.Action;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.statement.RunningQuery;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.table.TableScan;
import io.rangefold.runtime.table.TableVersion;
import io.rangefold.runtime.type.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What RETURNING has given in one statement or batch. It outlives the executions that made it, so
 * it is charged to the database as a table is, until its result is closed.
 */
final class ReturnedRows {
  private final Planner planner;
  private final Ledger.Holder memory;
  private List<Field> fields = List.of();
  private @Nullable TableVersion rows;
  private @Nullable RunningQuery running;

  ReturnedRows(Planner planner) {
    this.planner = planner;
    memory = planner.ledger().newHolder();
  }

  /** Makes a change, and keeps the rows that it gives. */
  Changed apply(Bound bound, List<@Nullable Object> values, Action.Change change) {
    try (Query query = planner.newQuery(bound, values)) {
      Changed changed = change.apply(query, bound.snapshot());
      TableVersion added = changed.returned();
      if (added != null) {
        if (rows != null && !rows.types().equals(added.types())) {
          throw new RangefoldException(
              ErrorCode.TYPE_MISMATCH,
              "RETURNING has other types for some rows of the batch; add a CAST to its parameters");
        }
        rows = rows == null ? added : rows.append(query, added);
        fields = bound.plan().fields();
        memory.hold(List.of(rows));
      }
      return changed;
    }
  }

  /**
   * Begins to read the rows, if there is a RETURNING. Done before the commit, since it can fail.
   */
  void open() {
    if (rows != null) {
      Query query = new Query(planner.queryOptions(), planner.cancellation());
      query.onClose(memory::release);
      List<Integer> columns = IntStream.range(0, fields.size()).boxed().toList();
      running = RunningQuery.start(query, TableScan.of(rows, columns), planner.cancellation());
    }
  }

  List<Field> fields() {
    return fields;
  }

  /** Null without RETURNING. */
  @Nullable RunningQuery running() {
    return running;
  }

  /** For a statement that has failed. */
  void discard() {
    if (running != null) {
      running.close();
    }
    memory.release();
  }
}
