package io.rangefold.runtime.topk;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.BatchBuffer;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.exec.Cursor;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.exec.Stage;
import io.rangefold.runtime.exec.StreamingSource;
import io.rangefold.runtime.memory.Reservation;
import io.rangefold.runtime.memory.Share;
import io.rangefold.runtime.relation.Relation;
import io.rangefold.runtime.sort.SortKey;
import io.rangefold.runtime.spill.Quota;
import io.rangefold.runtime.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the {@link Candidates} of each morsel, and passes on only each left row's first. They
 * gather in a buffer, which is sorted and cut whenever it has doubled. If even the first are too
 * many to hold, they are passed on early: that costs time later, but changes no answer.
 */
final class Shortlists extends StreamingSource {
  private final List<DataType> types;
  private final List<SortKey> order;
  private final Cutoff cutoff;
  private final Reservation memory;

  Shortlists(
      Query query,
      Source candidates,
      List<DataType> types,
      List<SortKey> order,
      Cutoff cutoff,
      Reservation memory) {
    super(query, candidates);
    this.types = types;
    this.cutoff = cutoff;
    this.memory = memory.child();
    this.order = order;
  }

  @Override
  protected Stage newStage() {
    return batch -> batch;
  }

  @Override
  public Cursor newCursor() {
    return new Reader(super.newCursor());
  }

  @Override
  public void close() {
    super.close();
    memory.close();
  }

  private final class Reader implements Cursor {
    private final Cursor upstream;
    private final Reservation own = memory.child();
    private final BatchBuffer buffer = new BatchBuffer(types.size());
    private final long maxBytes = query.grant().offer(Share.OPTIONAL) / query.threads();
    private ColumnBuilder[] held = newBuilders();
    private boolean exhausted;

    /** The rows that are being passed on, from a position. */
    private Relation ready = new Relation(0);

    private int position;

    Reader(Cursor upstream) {
      this.upstream = upstream;
    }

    @Override
    public int nextMorsel() {
      exhausted = false;
      return upstream.nextMorsel();
    }

    @Override
    public @Nullable Batch nextBatch() {
      if (position == ready.rows()) {
        ready = exhausted ? new Relation(0) : gather();
        position = 0;
      }
      int count = Math.min(query.batchRows(), ready.rows() - position);
      if (count == 0) {
        own.resize(0);
        return null;
      }
      position += count;
      return buffer.slice(ready.columns(), position - count, count);
    }

    /** Reads to the end of the morsel, or until what must be kept takes half of the memory. */
    private Relation gather() {
      do {
        long limit = 2L * rows() + query.morselRows(0);
        do {
          exhausted = !append(upstream.nextBatch());
        } while (!exhausted && rows() < limit && bytes() < maxBytes);
        cut();
      } while (!exhausted && 2 * bytes() < maxBytes);
      return release();
    }

    private boolean append(@Nullable Batch batch) {
      for (int i = 0; batch != null && i < held.length; i++) {
        held[i].addAll(batch.column(i), batch.rows());
      }
      own.resize(bytes());
      return batch != null;
    }

    private void cut() {
      Relation all = release();
      int[] kept =
          FirstRows.of(query.serial(), all, Candidates.BY_LEFT_ROW, order, cutoff.count(), memory);
      for (int column = 0; column < held.length; column++) {
        for (int row : kept) {
          held[column].add(all.column(column), row);
        }
      }
    }

    private Relation release() {
      Relation rows =
          new Relation(
              rows(), Arrays.stream(held).map(ColumnBuilder::build).toArray(Column[]::new));
      held = newBuilders();
      return rows;
    }

    private ColumnBuilder[] newBuilders() {
      return types.stream()
          .map(type -> new ColumnBuilder(type.layout(), 0))
          .toArray(ColumnBuilder[]::new);
    }

    private int rows() {
      return held[0].rows();
    }

    /** What the rows take, with their copies during a cut. */
    private long bytes() {
      long bytes = rows() * Quota.rowBytes(types);
      for (ColumnBuilder column : held) {
        bytes += column.textLength();
      }
      return 2 * bytes;
    }
  }
}
