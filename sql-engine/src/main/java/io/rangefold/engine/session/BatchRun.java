package io.rangefold.engine.session;

import io.rangefold.engine.catalog.Snapshot;
import io.rangefold.engine.session.Planner.Bound;
import io.rangefold.engine.statement.Action;
import io.rangefold.engine.statement.Action.Changed;
import io.rangefold.engine.syntax.Statement;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.flow.ConstantRows;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Executes a statement that writes, once for each row of parameters, as one change. Where the
 * statement inserts a row made from its parameters, consecutive rows are loaded together. An upsert
 * fails on rows that repeat a key, and is then tried with fewer.
 */
final class BatchRun {
  private static final int MAX_ROWS_TOGETHER = 240 * Batch.MAX_ROWS;

  private final Planner planner;
  private final Prepared prepared;
  private final List<@Nullable Object[]> rows;
  private final long[] counts;

  BatchRun(Planner planner, Prepared prepared, List<@Nullable Object[]> rows) {
    this.planner = planner;
    this.prepared = prepared;
    this.rows = rows;
    counts = new long[rows.size()];
  }

  long[] counts() {
    return counts;
  }

  Changed apply(Snapshot before, ReturnedRows returned) {
    Snapshot snapshot = before;
    int together = MAX_ROWS_TOGETHER;
    int next = 0;
    while (next < rows.size()) {
      Bound bound = planner.bind(prepared, values(next), snapshot);
      Action.Write write = (Action.Write) bound.plan().action();
      List<DataType> types = bound.plan().parameterTypes();
      int end = write.bulk() == null ? next + 1 : endOfLike(next, together, types);
      Action.Change change =
          write.bulk() == null || end == next + 1
              ? write.change()
              : write.bulk().apply(columns(next, end, types));
      try {
        Changed changed = returned.apply(bound, values(next), change);
        Arrays.fill(counts, next, end, changed.count() / (end - next));
        snapshot = changed.snapshot();
        together = Math.min(MAX_ROWS_TOGETHER, 2 * together);
        next = end;
      } catch (RangefoldException e) {
        if (end == next + 1 || !mayPassApart(bound.plan().statement(), e.code())) {
          throw e;
        }
        together = Math.max(1, (end - next) / 4);
      }
    }
    return new Changed(snapshot, Arrays.stream(counts).sum());
  }

  /** An upsert's row may fail only because it does not see an earlier row with its key. */
  private static boolean mayPassApart(Statement statement, ErrorCode failure) {
    return statement instanceof Statement.Insert insert
        && insert.onConflict() != null
        && (failure == ErrorCode.MORE_THAN_ONE_ROW
            || failure.isDataError()
            || failure.sqlState().startsWith("23"));
  }

  /** The end of the rows, from the first on, that its plan serves. */
  private int endOfLike(int first, int most, List<DataType> types) {
    int last = Math.min(rows.size(), first + most);
    int end = first + 1;
    while (end < last
        && rows.get(end).length == types.size()
        && ParameterValues.give(values(end), types, prepared)) {
      end++;
    }
    return end;
  }

  private ConstantRows columns(int from, int to, List<DataType> types) {
    ZoneId zone = planner.options().timeZone();
    return ConstantRows.of(
        types,
        to - from,
        (row, column) -> {
          Object value = rows.get(from + row)[column];
          DataType type = types.get(column);
          // The column drops the digits that it lacks and checks the range, as a conversion would.
          boolean ready = type.kind().isDated() && Values.boxedClass(type).isInstance(value);
          return ready ? value : ParameterValues.convert(column, value, type, zone);
        });
  }

  private List<@Nullable Object> values(int row) {
    return Arrays.asList(rows.get(row));
  }
}
