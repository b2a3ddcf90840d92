package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Condition;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Sink;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.key.KeyTable;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.sort.RadixSort;
import io.rangefold.runtime.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Keeps the keys of a table apart; a key that holds a NULL equals no other. Immutable.
 *
 * <p>It holds a 64-bit fingerprint of each key, in sorted runs that at least halve in length, so
 * adding a row costs O(log² n), amortised. A fingerprint that is met again only makes a key
 * suspect, and a scan then settles it: so those of deleted rows may stay. While a key column
 * strictly ascends, nothing needs to be held at all.
 */
public final class UniqueIndex implements Ledger.Item {
  private final List<Integer> columns;

  /** Empty, or else they cover every row of the table. */
  private final List<long[]> runs;

  private UniqueIndex(List<Integer> columns, List<long[]> runs) {
    this.columns = columns;
    this.runs = runs;
  }

  /** An index that holds nothing yet, and reads the whole table when it first needs to. */
  public static UniqueIndex on(List<Integer> columns) {
    return new UniqueIndex(columns, List.of());
  }

  public List<Integer> columns() {
    return columns;
  }

  @Override
  public void list(Ledger.Census census) {
    runs.forEach(run -> census.count(run, (long) Long.BYTES * run.length));
  }

  /**
   * The index after rows were added to a table whose other keys are unique, or updated in it.
   *
   * @param whole the table with the added rows
   * @param violation makes the error for a key that occurs twice, given as a batch of one row
   */
  public UniqueIndex add(
      Query query,
      TableVersion added,
      TableVersion whole,
      Function<Batch, RangefoldException> violation) {
    if (columns.stream().anyMatch(whole::isAscending)) {
      return on(columns);
    }
    if (runs.isEmpty() && added.rows() <= Batch.MAX_ROWS) {
      // Refusing a few rows must not cost the building of an index that is then thrown away.
      verify(query, added, whole, fingerprints(query, added), violation);
    }
    long[] run = fingerprints(query, runs.isEmpty() ? whole : added);
    verify(query, added, whole, suspects(query, run), violation);
    List<long[]> merged = new ArrayList<>(runs);
    while (!merged.isEmpty() && merged.get(merged.size() - 1).length <= 2L * run.length) {
      run = merge(query, merged.remove(merged.size() - 1), run);
    }
    merged.add(run);
    return new UniqueIndex(columns, merged);
  }

  /** The index for a table that has lost keys. It starts afresh once most of it is stale. */
  public UniqueIndex trimmedFor(TableVersion whole) {
    return entries() > 2 * whole.rows() ? on(columns) : this;
  }

  private long entries() {
    return runs.stream().mapToLong(run -> run.length).sum();
  }

  private long[] fingerprints(Query query, TableVersion rows) {
    TableScan scan = TableScan.of(rows, columns);
    try (Reservation scratch = query.memory().child()) {
      long[] all = scratch.longs(Math.toIntExact(rows.rows()));
      AtomicInteger filled = new AtomicInteger();
      Sink.drain(
          query,
          scan.open(query),
          () -> {
            Fingerprinter printer = new Fingerprinter(scan.types());
            return (Sink)
                (batch, position) -> {
                  int count = printer.take(batch);
                  System.arraycopy(printer.prints(), 0, all, filled.getAndAdd(count), count);
                };
          });
      query.memory().grow((long) Long.BYTES * filled.get());
      return Arrays.copyOf(RadixSort.sort(query, all, filled.get(), scratch).keys(), filled.get());
    }
  }

  /** The fingerprints of a sorted run that occur again, in it or in the index: each once. */
  private long[] suspects(Query query, long[] run) {
    try (Reservation scratch = query.memory().child()) {
      long[] suspects = scratch.longs(run.length);
      int count = 0;
      for (int i = 0; i < run.length; i++) {
        if (i % Batch.MAX_ROWS == 0) {
          query.checkCancelled();
        }
        boolean known = count > 0 && suspects[count - 1] == run[i];
        if (!known && ((i > 0 && run[i] == run[i - 1]) || contains(run[i]))) {
          suspects[count++] = run[i];
        }
      }
      query.memory().grow((long) Long.BYTES * count);
      return Arrays.copyOf(suspects, count);
    }
  }

  private boolean contains(long fingerprint) {
    for (long[] run : runs) {
      if (Fingerprinter.holds(run, fingerprint)) {
        return true;
      }
    }
    return false;
  }

  private void verify(
      Query query,
      TableVersion added,
      TableVersion whole,
      long[] suspects,
      Function<Batch, RangefoldException> violation) {
    if (suspects.length == 0) {
      return;
    }
    List<DataType> types = TableScan.of(whole, columns).types();
    BitSet marks = Fingerprinter.marksOf(suspects, query.memory());
    Condition isSuspect = unused -> new Fingerprinter(types).among(suspects, marks);
    List<ScanFilter> filters = List.of(new ScanFilter(columns, isSuspect, false));
    List<ColumnBound> near =
        columns.stream().flatMap(column -> added.bound(column).stream()).toList();
    TableScan scan = new TableScan(whole, columns, near, filters, Set.of());
    try (Reservation scratch = query.memory().child();
        OrderedReader found = new OrderedReader(query, scan.open(query))) {
      KeyTable seen = new KeyTable(types, 0, scratch, query::checkCancelled);
      int[] ids = new int[Batch.MAX_ROWS];
      for (Batch keys = found.next(); keys != null; keys = found.next()) {
        int known = seen.size();
        seen.insert(keys.columns(), keys.rows(), ids);
        for (int i = 0; i < keys.rows(); i++) {
          if (ids[i] != known + i) {
            throw violation.apply(new BatchBuffer(keys.width(), 1).slice(keys.columns(), i, 1));
          }
        }
      }
    }
  }

  private static long[] merge(Query query, long[] left, long[] right) {
    query.memory().grow((long) Long.BYTES * left.length);
    long[] merged = new long[left.length + right.length];
    int l = 0;
    int r = 0;
    for (int i = 0; i < merged.length; i++) {
      if (i % Batch.MAX_ROWS == 0) {
        query.checkCancelled();
      }
      boolean fromLeft = r == right.length || (l < left.length && left[l] <= right[r]);
      merged[i] = fromLeft ? left[l++] : right[r++];
    }
    return merged;
  }
}
