package io.rangefold.runtime.expand;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.exec.ColumnFacts;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Morsels;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.OrderedReader;
import io.rangefold.runtime.memory.Reservation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Expands an input that has too few rows to keep the threads busy. Each phase measures some rows of
 * one batch, and cuts their outputs into morsels, so that threads share even a single series or
 * list.
 */
final class SplitExpansion implements Source {
  private final Expand expand;
  private final Query query;
  private final List<ColumnFacts> facts;
  private final Reservation memory;
  private final OrderedReader input;
  private final MeasuredRows measured;
  private final long estimatedRows;
  private Morsels morsels;

  SplitExpansion(Expand expand, Query query, Source rows) {
    this.expand = expand;
    this.query = query;
    facts = expand.facts(rows);
    double inputRows = (double) rows.estimatedRows();
    memory = query.memory().child();
    input = new OrderedReader(query, rows);
    measured = new MeasuredRows(expand, query, memory);
    morsels = new Morsels(query, 0);
    estimatedRows =
        nextPhase()
            ? (long) ((double) measured.outputs() * Math.max(1, inputRows / measured.rows()))
            : 0;
  }

  @Override
  public boolean nextPhase() {
    if (!measured.advance()) {
      Batch batch = input.next();
      if (batch == null) {
        return false;
      }
      measured.begin(batch);
    }
    morsels = new Morsels(query, measured.outputs());
    return true;
  }

  @Override
  public Cursor newCursor() {
    OutputWriter writer = new OutputWriter(expand, query);
    return new Morsels.Walk(morsels) {
      @Override
      public @Nullable Batch nextBatch() {
        if (position == end) {
          return null;
        }
        Batch outputs = writer.write(measured, position, end);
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
    memory.close();
  }
}
