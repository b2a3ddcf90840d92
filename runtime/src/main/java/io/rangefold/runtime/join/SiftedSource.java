package io.rangefold.runtime.join;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A source that looks at numbered candidates, a batch at a time, and gives a row for some. */
public abstract class SiftedSource implements Source {
  private final Query query;
  private final int candidates;
  private final int morselRows;
  private final Runnable onClose;
  private final AtomicInteger claimed = new AtomicInteger();

  /** One thread's producer of rows. */
  public interface Sieve {
    /** The rows for the candidates {@code [from, from + count)}, or null if there are none. */
    @Nullable Batch sift(int from, int count);
  }

  protected SiftedSource(Query query, int candidates, Runnable onClose) {
    this.query = query;
    this.candidates = candidates;
    this.onClose = onClose;
    morselRows = query.morselRows(candidates);
  }

  protected abstract Sieve newSieve();

  @Override
  public final Cursor newCursor() {
    Sieve sieve = newSieve();
    return new Cursor() {
      private int position;
      private int end;

      @Override
      public int nextMorsel() {
        int morsel = claimed.getAndIncrement();
        if (morsel >= parallelism()) {
          return END;
        }
        position = morsel * morselRows;
        end = Math.min(candidates, position + morselRows);
        return morsel;
      }

      @Override
      public @Nullable Batch nextBatch() {
        Batch batch = null;
        while (batch == null && position < end) {
          int count = Math.min(query.batchRows(), end - position);
          batch = sieve.sift(position, count);
          position += count;
        }
        return batch;
      }
    };
  }

  @Override
  public final long estimatedRows() {
    return candidates;
  }

  @Override
  public final int parallelism() {
    return (candidates + morselRows - 1) / morselRows;
  }

  @Override
  public final void close() {
    onClose.run();
  }
}
