package io.rangefold.runtime.exec;

import io.rangefold.runtime.column.Batch;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A source of a known number of rows, any stretch of which can be produced on demand. */
public abstract class NumberedSource implements Source {
  private final int rows;
  private final int batchRows;
  private final int morselRows;
  private final AtomicInteger claimed = new AtomicInteger();

  /** One thread's producer of rows. */
  public interface Reader {
    /** Exactly the rows {@code [from, from + count)}, which are at most a batch. */
    Batch read(int from, int count);
  }

  protected NumberedSource(Query query, int rows) {
    this.rows = rows;
    batchRows = query.batchRows();
    morselRows = query.morselRows(rows);
  }

  protected abstract Reader newReader();

  @Override
  public final Cursor newCursor() {
    Reader reader = newReader();
    return new Cursor() {
      private int position;
      private int end;

      @Override
      public int nextMorsel() {
        int morsel = claimed.getAndIncrement();
        if (morsel >= parallelism()) {
          return END;
        }
        position = start(morsel);
        end = start(morsel + 1);
        return morsel;
      }

      @Override
      public @Nullable Batch nextBatch() {
        int count = Math.min(batchRows, end - position);
        position += count;
        return count == 0 ? null : reader.read(position - count, count);
      }
    };
  }

  @Override
  public final long estimatedRows() {
    return rows;
  }

  @Override
  public final int parallelism() {
    return (int) (((long) rows + morselRows - 1) / morselRows);
  }

  @Override
  public final int[] morselStarts() {
    int[] starts = new int[parallelism() + 1];
    Arrays.setAll(starts, this::start);
    return starts;
  }

  private int start(int morsel) {
    return (int) Math.min(rows, (long) morsel * morselRows);
  }
}
