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
 * Appends a BIGINT that rises in the order of the input, with gaps. It remembers that order for
 * rows that are about to lose it.
 */
public record RowPositions(Operator input) implements Operator {
  @Override
  public List<DataType> types() {
    return Stream.concat(input.types().stream(), Stream.of(DataType.BIGINT)).toList();
  }

  @Override
  public Source open(Query query) {
    return new Positioned(input.open(query), input.types().size());
  }

  /** A position is the morsel's number, over all phases, and then the row's within the morsel. */
  private static final class Positioned implements Source {
    private final Source input;
    private final int column;
    private final AtomicLong morselsBegun = new AtomicLong();
    private long morselsOfEarlierPhases;

    Positioned(Source input, int column) {
      this.input = input;
      this.column = column;
    }

    @Override
    public Cursor newCursor() {
      Cursor upstream = input.newCursor();
      long[] positions = new long[Batch.MAX_ROWS];
      return new Cursor() {
        private long position;

        @Override
        public int nextMorsel() {
          int morsel = upstream.nextMorsel();
          morselsBegun.accumulateAndGet(morselsOfEarlierPhases + morsel + 1, Math::max);
          position = (morselsOfEarlierPhases + morsel) << Integer.SIZE;
          return morsel;
        }

        @Override
        public @Nullable Batch nextBatch() {
          Batch batch = upstream.nextBatch();
          if (batch == null) {
            return null;
          }
          RowLists.widen(position, RowLists.ASCENDING, batch.rows(), positions);
          position += batch.rows();
          Column[] columns = Arrays.copyOf(batch.columns(), column + 1);
          columns[column] = Column.ofWords(positions, null);
          return new Batch(batch.rows(), columns);
        }
      };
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
    public boolean nextPhase() {
      morselsOfEarlierPhases = morselsBegun.get();
      return input.nextPhase();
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
