package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps the rows that a table with some unique keys would accept, were they inserted one at a time.
 * A row is dropped if it shares any key with an earlier row that was kept. A key that holds a NULL
 * equals no other. With several keys each row depends on those before it, so one thread decides.
 */
public final class FirstOfKeys {
  private final List<TakenKeys> keys;
  private final long[] dropped = new long[Batch.MAX_ROWS];

  private FirstOfKeys(List<TakenKeys> keys) {
    this.keys = keys;
  }

  /** The rows that are kept, in their order. Each key is a list of columns. */
  public static TableVersion of(Query query, TableVersion rows, List<List<Integer>> keys) {
    if (rows.rows() <= 1
        || keys.stream().allMatch(key -> key.stream().anyMatch(rows::isAscending))) {
      return rows;
    }
    int address = rows.types().size();
    List<Integer> read =
        Stream.concat(Stream.of(address), keys.stream().flatMap(List::stream)).distinct().toList();
    TableScan scan = TableScan.of(rows, read);
    TableEdit edit = new TableEdit(query, rows);
    try (Reservation memory = query.memory().child();
        OrderedReader reader = new OrderedReader(query, scan.open(query))) {
      FirstOfKeys first =
          new FirstOfKeys(
              keys.stream()
                  .map(key -> key.stream().map(read::indexOf).toList())
                  .map(key -> new TakenKeys(query, scan.types(), key, memory))
                  .toList());
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        edit.delete(first.dropped, first.decide(batch));
      }
    }
    return edit.apply();
  }

  /** Lists the addresses of the rows that are dropped, and returns their number. */
  private int decide(Batch batch) {
    keys.forEach(key -> key.number(batch));
    int count = 0;
    for (int row = 0; row < batch.rows(); row++) {
      if (isTaken(batch, row)) {
        dropped[count++] = batch.column(0).words()[row];
      } else {
        for (TakenKeys key : keys) {
          key.taken.set(key.ids[row]);
        }
      }
    }
    return count;
  }

  private boolean isTaken(Batch batch, int row) {
    for (TakenKeys key : keys) {
      if (key.taken.get(key.ids[row]) && !key.hasNull(batch, row)) {
        return true;
      }
    }
    return false;
  }

  /** The values of one key that have been seen, and which of them a kept row has. */
  private static final class TakenKeys {
    final BitSet taken = new BitSet();
    final int[] ids = new int[Batch.MAX_ROWS];
    private final List<Integer> columns;
    private final KeyTable seen;

    TakenKeys(Query query, List<DataType> types, List<Integer> columns, Reservation memory) {
      this.columns = columns;
      seen =
          new KeyTable(columns.stream().map(types::get).toList(), 0, memory, query::checkCancelled);
    }

    void number(Batch batch) {
      seen.insert(batch.select(columns).columns(), batch.rows(), ids);
    }

    boolean hasNull(Batch batch, int row) {
      for (int column : columns) {
        if (batch.column(column).isNull(row)) {
          return true;
        }
      }
      return false;
    }
  }
}
