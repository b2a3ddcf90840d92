package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Batch;
import org.jspecify.annotations.Nullable;

/** A source of a known number of rows, any stretch of which can be produced on demand. */
public abstract class NumberedSource implements Source {
  private final int rows;
  private final Morsels morsels;

  /** One thread's producer of rows. */
  public interface Reader {
    /** Exactly the rows {@code [from, from + count)}, which are at most a batch. */
    Batch read(int from, int count);
  }

  protected NumberedSource(Query query, int rows) {
    this.rows = rows;
    morsels = new Morsels(query, rows);
  }

  protected abstract Reader newReader();

  @Override
  public final Cursor newCursor() {
    Reader reader = newReader();
    return new Morsels.Walk(morsels) {
      @Override
      public @Nullable Batch nextBatch() {
        int count = advance(end);
        return count == 0 ? null : reader.read((int) position - count, count);
      }
    };
  }

  @Override
  public final long estimatedRows() {
    return rows;
  }

  @Override
  public final int parallelism() {
    return morsels.count();
  }

  @Override
  public final int @Nullable [] morselStarts() {
    return morsels.starts();
  }
}
