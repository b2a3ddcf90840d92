package io.rangefold.runtime.flow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Morsels;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The words {@code first + i * step} for {@code i < count}, made in parallel. None may overflow,
 * and the step is not 0.
 *
 * @param types the series' type, or nothing if only the number of rows is wanted
 */
public record Series(List<DataType> types, long first, long step, long count) implements Operator {

  @Override
  public Source open(Query query) {
    return new Terms(query);
  }

  private final class Terms implements Source {
    private final Morsels morsels;

    Terms(Query query) {
      morsels = new Morsels(query, count);
    }

    @Override
    public Cursor newCursor() {
      long[] words = new long[(int) Math.min(Batch.MAX_ROWS, count)];
      Column[] columns = new Column[types.size()];
      Arrays.fill(columns, Column.ofWords(words, null));
      return new Morsels.Walk(morsels) {
        @Override
        public @Nullable Batch nextBatch() {
          int rows = advance(end);
          if (columns.length > 0) {
            fill(words, rows, first + (position - rows) * step, step);
          }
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
      return morsels.count();
    }

    @Override
    public int @Nullable [] morselStarts() {
      return morsels.starts();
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
