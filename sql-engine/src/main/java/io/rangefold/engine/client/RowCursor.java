package io.rangefold.engine.client;

import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a stream of batches a row at a time, and reads values without copying the batches.
 */
public final class RowCursor implements AutoCloseable {
  private final List<Field> fields;
  private final ZoneId zone;
  private final Supplier<@Nullable Batch> batches;
  private final Runnable release;
  private ResultColumn[] columns;
  private long maxRows = Long.MAX_VALUE;
  private long earlierRows;
  private int batchRows;

  /** The place in the current batch, which is -1 before its first row. */
  private int row = -1;

  /** A batch that was fetched ahead of its turn. */
  private @Nullable Batch ahead;

  private @Nullable Batch current;
  private @Nullable RangefoldException failure;
  private boolean exhausted;
  private volatile boolean closed;

  /** The cursor runs {@code release}, perhaps more than once, when it needs no further batch. */
  public RowCursor(
      List<Field> fields, ZoneId zone, Supplier<@Nullable Batch> batches, Runnable release) {
    this.fields = fields;
    this.zone = zone;
    this.batches = batches;
    this.release = release;
    columns = new ResultColumn[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ResultColumn(fields.get(i), zone);
    }
  }

  public RowCursor(Rows rows) {
    this(rows.fields(), rows.timeZone(), rows::next, rows::close);
  }

  public List<Field> fields() {
    return fields;
  }

  public ZoneId timeZone() {
    return zone;
  }

  /** Ends the result after so many rows. Called before any is read. */
  public void limit(long rows) {
    maxRows = rows;
  }

  public boolean next() {
    return ++row < batchRows || advance();
  }

  /** Whether {@link #next} will find a row. The current row stays readable. */
  public boolean hasNext() {
    if (row + 1 < batchRows) {
      return true;
    }
    if (ahead == null) {
      if (current != null) {
        load(current.copy());
      }
      ahead = fetch();
    }
    return ahead != null;
  }

  private boolean advance() {
    row = -1;
    earlierRows += batchRows;
    batchRows = 0;
    current = null;
    Batch batch = ahead == null ? fetch() : ahead;
    ahead = null;
    if (batch != null) {
      load(batch);
      batchRows = (int) Math.min(batch.rows(), maxRows - earlierRows);
      row = 0;
    }
    return batch != null;
  }

  private void load(Batch batch) {
    current = batch;
    ResultColumn[] loaded = new ResultColumn[columns.length];
    Arrays.setAll(loaded, i -> columns[i].then(batch.column(i)));
    columns = loaded;
  }

  private @Nullable Batch fetch() {
    // A result that failed or was closed part of the way must never look as if it had ended.
    if (failure != null) {
      throw failure;
    }
    try {
      Batch batch =
          closed || exhausted || earlierRows + batchRows >= maxRows ? null : batches.get();
      checkOpen();
      if (batch == null) {
        exhausted = true;
        release.run();
      }
      return batch;
    } catch (RangefoldException e) {
      failure = e;
      release.run();
      throw e;
    }
  }

  public boolean isOnRow() {
    return row >= 0 && row < batchRows;
  }

  /** The number of rows that {@link #next} has found. */
  public long rowsRead() {
    return earlierRows + row + 1;
  }

  /** How many rows are certain to follow the current one. */
  public int restOfBatch() {
    return batchRows - row - 1;
  }

  /** The current row's place in its {@link #columns}. */
  public int row() {
    return row;
  }

  /** The batch that the current row is in. The next batch has another array. */
  public ResultColumn[] columns() {
    if (!isOnRow()) {
      checkOpen();
      throw new RangefoldException(ErrorCode.INVALID_CURSOR_STATE, "The result is not on a row");
    }
    return columns;
  }

  /** The current row as SQL prints it. */
  public @Nullable String[] texts() {
    @Nullable String[] texts = new String[columns.length];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = columns()[i].asString(row);
    }
    return texts;
  }

  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    ahead = null;
    batchRows = 0;
    release.run();
  }

  private void checkOpen() {
    if (closed) {
      throw new RangefoldException(ErrorCode.INVALID_CURSOR_STATE, "The result is closed");
    }
  }
}
