package io.rangefold.runtime.spill;

import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Layout;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An operator's input, measured against the memory that is free. It is consumed by one call of
 * {@link #collect}, {@link #split} or {@link #store}.
 *
 * <pre>{@code
 * Intake input = Intake.of(query, source, types, workBytesPerRow);
 * if (input.fits()) {
 *   return work(input.collect(memory));
 * }
 * BatchStore parts = input.split(input.partitions(), routers);
 * // For each partition, for each of input.quota().pieces(partition): work(piece.load(memory))
 * }</pre>
 *
 * <p>A source that knows its size is not read to be measured. Any other is read into a store.
 */
public final class Intake {
  /** Where spilling is forced, the input is taken to be this many times its quota. */
  private static final int FORCED_EXCESS = 3;

  private final Query query;
  private final List<DataType> types;
  private final Source source;
  private final @Nullable BatchStore measured;
  private final long rows;
  private final long bytes;
  private final Quota quota;

  private Intake(Query query, Source input, List<DataType> types, long workBytesPerRow) {
    this.query = query;
    this.types = types;
    int[] starts = input.morselStarts();
    if (starts != null
        && IntStream.range(0, types.size())
            .noneMatch(
                column ->
                    types.get(column).layout() == Layout.BYTES
                        && input.facts(column).max() == Long.MAX_VALUE)) {
      measured = null;
      source = input;
      rows = starts[starts.length - 1];
      bytes = rows * Quota.rowBytes(types);
    } else {
      measured = BatchStore.of(query, input, types);
      StoredRows stored = measured.rows();
      source = stored.scan();
      rows = stored.rows();
      bytes = stored.bytes();
    }
    Quota free = Quota.of(query, workBytesPerRow);
    long forced = Math.min(free.bytes(), free.need(rows, bytes) / FORCED_EXCESS);
    quota = query.options().tuning().spill() ? new Quota(forced, workBytesPerRow) : free;
  }

  /** Measures an input on which the operator will spend so many more bytes a row. */
  public static Intake of(Query query, Source source, List<DataType> types, long workBytesPerRow) {
    return new Intake(query, source, types, workBytesPerRow);
  }

  public long rows() {
    return rows;
  }

  public boolean fits() {
    return quota.fits(rows, bytes);
  }

  /** What each part of the input must fit. */
  public Quota quota() {
    return quota;
  }

  /** Into how many partitions an input that does not fit should be split. */
  public int partitions() {
    return quota.partitionsFor(rows, bytes);
  }

  /** The whole input in memory. */
  public Relation collect(Reservation memory) {
    Relation relation = Relation.collect(query, source, types, memory);
    release();
    return relation;
  }

  /** The input in partitions. The caller closes the store. */
  public BatchStore split(int partitions, Supplier<Router> routers) {
    BatchStore store = BatchStore.split(query, source, types, partitions, routers);
    release();
    return store;
  }

  /** The input in a store of one partition, which the caller closes. */
  public BatchStore store() {
    return measured != null ? measured : BatchStore.of(query, source, types);
  }

  private void release() {
    if (measured != null) {
      measured.close();
    }
  }
}
