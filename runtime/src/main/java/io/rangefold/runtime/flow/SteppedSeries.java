package io.rangefold.runtime.flow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A series in which each word follows from the one before, as when the step is a month.
 *
 * @param types the series' type, or nothing if only the number of rows is wanted
 */
public record SteppedSeries(
    List<DataType> types, Function<Query, LongStream> terms, long estimatedRows)
    implements Operator {
  @Override
  public Source open(Query query) {
    PrimitiveIterator.OfLong iterator = terms.apply(query).iterator();
    long[] words = new long[query.batchRows()];
    Column[] columns = new Column[types.size()];
    Arrays.fill(columns, Column.ofWords(words, null));
    return new SerialSource() {
      @Override
      protected @Nullable Batch next() {
        int rows = 0;
        while (rows < words.length && iterator.hasNext()) {
          words[rows++] = iterator.nextLong();
        }
        return rows == 0 ? null : new Batch(rows, columns);
      }

      @Override
      public long estimatedRows() {
        return estimatedRows;
      }
    };
  }
}
