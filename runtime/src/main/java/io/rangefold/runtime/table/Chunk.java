package io.rangefold.runtime.table;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.key.HyperLogLog;
import io.rangefold.runtime.memory.Ledger;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.tuning.Threshold;
import java.util.Arrays;
import java.util.List;

/** Consecutive rows of a table: at least one. Immutable. */
final class Chunk {
  static final int MAX_ROWS = Threshold.CHUNK_ROWS.standard();

  private static final int MAX_CELLS = 1 << 21;
  private static final int UNPACKED_SHARE = 32;

  private final int rows;
  private final Segment[] segments;
  private final long bytes;
  private final HyperLogLog[] sketches;

  Chunk(int rows, Segment[] segments) {
    this.rows = rows;
    this.segments = segments;
    bytes = Arrays.stream(segments).mapToLong(Segment::bytes).sum();
    sketches = new HyperLogLog[segments.length];
  }

  /**
   * The rows in a full chunk. A writer holds a chunk unpacked, so they are fewer in a wide table or
   * under a small memory limit.
   */
  static int capacity(Reservation memory, int width) {
    long cells = Math.min(MAX_CELLS, memory.pool().limit() / UNPACKED_SHARE / Long.BYTES);
    return (int)
        Math.min(
            memory.threshold(Threshold.CHUNK_ROWS),
            Math.max(Batch.MAX_ROWS, cells / Math.max(1, width)));
  }

  /** A chunk with so many rows is not worth merging with another. */
  static int fairRows(int capacity) {
    return capacity / 4;
  }

  int rows() {
    return rows;
  }

  Segment segment(int column) {
    return segments[column];
  }

  long bytes() {
    return bytes;
  }

  void list(Ledger.Census census) {
    if (census.count(this, 0)) {
      for (Segment segment : segments) {
        segment.list(census);
      }
    }
  }

  Chunk with(int column, Segment segment) {
    Segment[] changed = segments.clone();
    changed[column] = segment;
    return new Chunk(rows, changed);
  }

  /** The chunk without some rows, which ascend and are not all. */
  Chunk without(int[] removed) {
    return new Chunk(
        rows - removed.length,
        Arrays.stream(segments)
            .map(segment -> segment.without(rows, removed, removed.length))
            .toArray(Segment[]::new));
  }

  Chunk select(List<Integer> columns) {
    return new Chunk(rows, columns.stream().map(this::segment).toArray(Segment[]::new));
  }

  /** Every column of the rows {@code [from, from + count)}. */
  Batch read(int from, int count, BatchBuffer buffer) {
    Column[] columns = new Column[segments.length];
    Arrays.setAll(columns, i -> segments[i].read(from, count, buffer.column(i)));
    return new Batch(count, columns);
  }

  /** Every column of the rows {@code from + rows[i]}, for {@code i < count}. */
  Batch read(int from, int[] rows, int count, BatchBuffer buffer) {
    Column[] columns = new Column[segments.length];
    Arrays.setAll(columns, i -> segments[i].read(from, rows, count, buffer.column(i)));
    return new Batch(count, columns);
  }

  /** Made when a planner first asks, so that loading does not pay for columns that never matter. */
  synchronized HyperLogLog sketch(int column) {
    if (sketches[column] == null) {
      sketches[column] = DistinctValues.sketch(segments[column], rows);
    }
    return sketches[column];
  }
}
