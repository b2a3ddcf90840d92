package io.rangefold.engine.embed;

import io.rangefold.runtime.arrow.VectorReader;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.NumberedSource;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** A parallel scan of columns of which any stretch can be read. */
final class ColumnScan extends NumberedSource {
  private final Query query;
  private final Reservation memory;
  private final int rows;
  private final List<Input> columns;
  private final Map<Integer, ColumnFacts> facts = new HashMap<>();

  /** A column, with a reader for each thread that asks. */
  record Input(DataType type, Supplier<VectorReader> readers) {}

  ColumnScan(Query query, int rows, List<Input> columns) {
    super(query, rows);
    this.query = query;
    this.rows = rows;
    this.columns = columns;
    memory = query.memory().child();
  }

  @Override
  protected Reader newReader() {
    return reader(columns.stream().map(this::pooled).toList());
  }

  private Input pooled(Input column) {
    return column.type.layout() == Layout.BYTES && rows > Batch.MAX_ROWS
        ? new Input(column.type, () -> new PooledText(column.readers.get(), memory))
        : column;
  }

  @Override
  public void close() {
    memory.close();
  }

  static Reader reader(List<Input> columns) {
    VectorReader[] readers =
        columns.stream().map(column -> column.readers.get()).toArray(VectorReader[]::new);
    return (from, count) -> {
      Column[] values = new Column[readers.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = readers[i].read(from, count);
      }
      return new Batch(count, values);
    };
  }

  /**
   * Recognises a column that strictly ascends, as identifiers usually do. That costs one pass over
   * such a column, and about one batch of any other.
   */
  @Override
  public synchronized ColumnFacts facts(int column) {
    return facts.computeIfAbsent(column, index -> inspect(columns.get(index)));
  }

  private ColumnFacts inspect(Input column) {
    if (rows == 0 || !column.type.isIntegerWord()) {
      return ColumnFacts.UNKNOWN;
    }
    VectorReader reader = column.readers.get();
    if (!ascends(reader, 0, Math.min(rows, Batch.MAX_ROWS))) {
      return ColumnFacts.UNKNOWN;
    }
    AtomicBoolean ascending = new AtomicBoolean(true);
    query.parallelRanges(
        rows,
        (from, to) -> {
          if (ascending.get() && !ascends(column.readers.get(), Math.max(0, from - 1), to)) {
            ascending.set(false);
          }
        });
    if (!ascending.get()) {
      return ColumnFacts.UNKNOWN;
    }
    long min = reader.read(0, 1).words()[0];
    return new ColumnFacts(min, reader.read(rows - 1, 1).words()[0], false, true);
  }

  private static boolean ascends(VectorReader reader, int from, int to) {
    // Batches overlap by a row, so that each pair of neighbours is in one.
    for (long start = from; start < to; start += Batch.MAX_ROWS - 1) {
      int count = (int) Math.min(Batch.MAX_ROWS, to - start);
      Column batch = reader.read((int) start, count);
      if (batch.nulls() != null || !ascends(batch.words(), count)) {
        return false;
      }
    }
    return true;
  }

  private static boolean ascends(long[] words, int count) {
    for (int i = 1; i < count; i++) {
      if (words[i] <= words[i - 1]) {
        return false;
      }
    }
    return true;
  }
}
