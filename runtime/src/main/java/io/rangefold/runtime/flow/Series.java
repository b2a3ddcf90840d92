package io.rangefold.runtime.flow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The words {@code first + i * step} for {@code i < count}, made in parallel. None may overflow,
 * and the step is not 0.
 *
 * @param types the series' type, or nothing if only the number of rows is wanted
 */
public record Series(List<DataType> types, long first, long step, long count) implements Operator {
  private static final int MAX_MORSELS = 1 << 30;

  @Override
  public Source open(Query query) {
    return new Terms(query);
  }

  private final class Terms implements Source {
    private final int batchRows;
    private final long morselRows;
    private final AtomicInteger claimed = new AtomicInteger();

    Terms(Query query) {
      batchRows = query.batchRows();
      morselRows = Math.max(query.morselRows(count), count / MAX_MORSELS);
    }

    @Override
    public Cursor newCursor() {
      long[] words = new long[(int) Math.min(batchRows, count)];
      Column[] columns = new Column[types.size()];
      Arrays.fill(columns, Column.ofWords(words, null));
      return new Cursor() {
        private long position;
        private long end;

        @Override
        public int nextMorsel() {
          int morsel = claimed.getAndIncrement();
          if (morsel >= parallelism()) {
            return END;
          }
          position = morsel * morselRows;
          end = position + Math.min(morselRows, count - position);
          return morsel;
        }

        @Override
        public @Nullable Batch nextBatch() {
          int rows = (int) Math.min(batchRows, end - position);
          if (columns.length > 0) {
            fill(words, rows, first + position * step, step);
          }
          position += rows;
          return rows == 0 ? null : new Batch(rows, columns);
        }
      };
    }

    @Override
    public long estimatedRows() {
      return count;
    }

    @Override
    public int parallelism() {
      return (int) (Math.floorDiv(count - 1, morselRows) + 1);
    }

    @Override
    public int @Nullable [] morselStarts() {
      if (count > Integer.MAX_VALUE) {
        return null;
      }
      int[] starts = new int[parallelism() + 1];
      Arrays.setAll(starts, morsel -> (int) Math.min(count, morsel * morselRows));
      return starts;
    }

    @Override
    public ColumnFacts facts(int column) {
      long last = first + Math.max(0, count - 1) * step;
      return new ColumnFacts(Math.min(first, last), Math.max(first, last), false, true);
    }
  }

  private static void fill(long[] words, int rows, long first, long step) {
    long word = first;
    for (int i = 0; i < rows; i++) {
      words[i] = word;
      word += step;
    }
  }
}
