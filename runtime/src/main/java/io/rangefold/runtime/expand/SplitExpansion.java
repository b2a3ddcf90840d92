package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Morsels;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.tuning.Threshold;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Expands an input that has too few rows to keep the threads busy. Each phase counts the outputs of
 * some rows of one batch, and cuts those outputs into morsels, so that threads share even a single
 * series or list.
 */
final class SplitExpansion implements Source {
  private final Expand expand;
  private final Query query;
  private final List<ColumnFacts> facts;
  private final OrderedReader input;
  private final Expander counter;
  private final long estimatedRows;
  private Batch batch = new Batch(0);

  /** The phase has the batch's rows {@code [from, to)}. */
  private int from;

  private int to;

  /** The number of each of those rows' first output, and then the number of outputs. */
  private final long[] starts = new long[Batch.MAX_ROWS + 1];

  private Morsels morsels;

  SplitExpansion(Expand expand, Query query, Source rows) {
    this.expand = expand;
    this.query = query;
    facts = expand.facts(rows);
    long inputRows = rows.estimatedRows();
    input = new OrderedReader(query, rows);
    counter = new Expander(expand, query);
    morsels = new Morsels(query, 0);
    estimatedRows = nextPhase() ? (long) ((double) starts[to] / to * Math.max(to, inputRows)) : 0;
  }

  @Override
  public boolean nextPhase() {
    if (to == batch.rows()) {
      Batch next = input.next();
      if (next == null) {
        return false;
      }
      batch = next;
      to = 0;
      counter.begin(batch);
    }
    from = to;
    starts[from] = 0;
    long enough = query.threshold(Threshold.EXPAND_PHASE_ROWS);
    for (; to < batch.rows() && starts[to] < enough; to++) {
      long outputs = counter.open(to);
      if (outputs > Long.MAX_VALUE - starts[to]) {
        break;
      }
      starts[to + 1] = starts[to] + outputs;
    }
    morsels = new Morsels(query, starts[to]);
    return true;
  }

  @Override
  public Cursor newCursor() {
    Expander expander = new Expander(expand, query);
    expander.begin(batch);
    return new Morsels.Walk(morsels) {
      private int row = from;

      @Override
      public @Nullable Batch nextBatch() {
        if (position == end) {
          return null;
        }
        while (starts[row + 1] <= position) {
          row++;
        }
        expander.seek(row, position - starts[row]);
        Batch outputs =
            Objects.requireNonNull(
                expander.next((int) Math.min(query.batchRows(), end - position)));
        position += outputs.rows();
        return outputs;
      }
    };
  }

  @Override
  public long estimatedRows() {
    return estimatedRows;
  }

  @Override
  public int parallelism() {
    return morsels.count();
  }

  @Override
  public ColumnFacts facts(int column) {
    return facts.get(column);
  }

  @Override
  public void close() {
    input.close();
  }
}
