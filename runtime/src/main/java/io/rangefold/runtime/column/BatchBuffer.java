package io.rangefold.runtime.column;

import java.util.Arrays;

/** Reusable arrays for an output batch. Each result is valid until the next is made. */
public final class BatchBuffer {
  private final ColumnBuffer[] buffers;

  public BatchBuffer(int width) {
    this(width, Batch.MAX_ROWS);
  }

  /** For batches of at most {@code capacity} rows. */
  public BatchBuffer(int width, int capacity) {
    buffers = new ColumnBuffer[width];
    Arrays.setAll(buffers, i -> new ColumnBuffer(capacity));
  }

  private BatchBuffer(ColumnBuffer[] buffers) {
    this.buffers = buffers;
  }

  /** The same arrays, from a column on. */
  public BatchBuffer from(int index) {
    return new BatchBuffer(Arrays.copyOfRange(buffers, index, buffers.length));
  }

  public ColumnBuffer column(int index) {
    return buffers[index];
  }

  public Batch take(Column[] source, Take take, int count) {
    Column[] taken = new Column[source.length];
    for (int i = 0; i < taken.length; i++) {
      taken[i] = buffers[i].take(source[i], take);
    }
    return new Batch(count, taken);
  }

  public Batch gather(Column[] source, int[] rows, int count) {
    return take(source, Take.gather(rows, count), count);
  }

  public Batch slice(Column[] source, int from, int count) {
    return take(source, Take.slice(from, count), count);
  }

  /** As {@link #gather}, but a negative row gives NULLs. */
  public Column[] gatherOrNull(Column[] sources, int[] rows, int count) {
    Column[] gathered = new Column[sources.length];
    Arrays.setAll(gathered, i -> column(i).gatherOrNull(sources[i], rows, count));
    return gathered;
  }
}
