package io.rangefold.runtime.flow;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.RowLists;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.DynamicFilter;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Appends a BIGINT that rises in the order of the input, with gaps: the number of the row's morsel,
 * counted across phases, above the row's place in that morsel.
 */
public record InputPositions(Operator input) implements Operator {
  private static final int PLACE_BITS = 35;

  @Override
  public List<DataType> types() {
    return Stream.concat(input.types().stream(), Stream.of(DataType.BIGINT)).toList();
  }

  @Override
  public Source open(Query query) {
    return new Positioned(input.open(query), input.types().size());
  }

  private static final class Positioned implements Source {
    private final Source input;
    private final int column;
    private final AtomicLong morsels = new AtomicLong();
    private long earlierMorsels;

    Positioned(Source input, int column) {
      this.input = input;
      this.column = column;
    }

    @Override
    public Cursor newCursor() {
      Cursor upstream = input.newCursor();
      long[] positions = new long[Batch.MAX_ROWS];
      return new Cursor() {
        private long next;

        @Override
        public int nextMorsel() {
          int morsel = upstream.nextMorsel();
          morsels.accumulateAndGet(earlierMorsels + morsel + 1, Math::max);
          next = (earlierMorsels + morsel) << PLACE_BITS;
          return morsel;
        }

        @Override
        public @Nullable Batch nextBatch() {
          Batch batch = upstream.nextBatch();
          if (batch == null) {
            return null;
          }
          RowLists.widen(next, RowLists.ASCENDING, batch.rows(), positions);
          next += batch.rows();
          Column[] columns = Arrays.copyOf(batch.columns(), column + 1);
          columns[column] = Column.ofWords(positions, null);
          return new Batch(batch.rows(), columns);
        }
      };
    }

    @Override
    public boolean nextPhase() {
      earlierMorsels = morsels.get();
      return input.nextPhase();
    }

    @Override
    public long estimatedRows() {
      return input.estimatedRows();
    }

    @Override
    public int parallelism() {
      return input.parallelism();
    }

    @Override
    public int @Nullable [] morselStarts() {
      return input.morselStarts();
    }

    @Override
    public ColumnFacts facts(int index) {
      return index == column ? new ColumnFacts(0, Long.MAX_VALUE, false, true) : input.facts(index);
    }

    @Override
    public boolean isClustered(int index) {
      return index != column && input.isClustered(index);
    }

    @Override
    public void addDynamicFilter(int index, DynamicFilter filter) {
      if (index != column) {
        input.addDynamicFilter(index, filter);
      }
    }

    @Override
    public void close() {
      input.close();
    }
  }
}
