package io.rangefold;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import com.google.common.primitives.Primitives;
import io.rangefold.engine.client.LabelIndex;
import io.rangefold.engine.client.RowCursor;
import io.rangefold.engine.embed.ResultReader;
import io.rangefold.engine.mapping.JavaValues;
import io.rangefold.engine.mapping.RowObjects;
import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, which are computed as they are read. They can be read once, in any one of
 * the forms here. A result that has been read to its end needs no closing.
 */
public final class Result implements Iterable<Row>, AutoCloseable {
  private final Rows rows;
  private final AtomicBoolean claimed = new AtomicBoolean();

  /**
   * Describes a column.
   *
   * @param sqlType as SQL spells it, such as {@code DECIMAL(12, 2)}
   * @param javaClass the class of its values, unless another is asked for
   */
  public record Column(String label, String sqlType, Class<?> javaClass, boolean nullable) {}

  Result(Rows rows) {
    this.rows = rows;
  }

  public List<Column> columns() {
    return rows.fields().stream()
        .map(
            field ->
                new Column(
                    field.name(),
                    field.type().toString(),
                    JavaValues.classOf(field.type()),
                    field.nullable()))
        .toList();
  }

  @Override
  public Iterator<Row> iterator() {
    LabelIndex labels = new LabelIndex(rows.fields());
    RowCursor cursor =
        new RowCursor(rows.fields(), claim().timeZone(), this::nextCopy, rows::close);
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Row computeNext() {
        return cursor.next() ? new Row(labels, cursor.columns(), cursor.row()) : endOfData();
      }
    };
  }

  private @Nullable Batch nextCopy() {
    Batch batch = rows.next();
    return batch == null ? null : batch.copy();
  }

  /** The rows. Closing the stream closes this result. */
  public Stream<Row> stream() {
    return Streams.stream(iterator()).onClose(this::close);
  }

  /**
   * The rows as objects. Closing the stream closes this result.
   *
   * <p>For a record or a bean, each component or property takes the column with its name, whatever
   * the case and the underscores: {@code meanPrice} takes {@code mean_price}. Any other class, such
   * as {@code Long}, takes the result's one column.
   */
  public <T> Stream<T> stream(Class<T> type) {
    Function<IntFunction<@Nullable Object>, ? extends @Nullable Object> maker =
        RowObjects.maker(type, rows.fields(), rows.timeZone());
    Class<T> boxed = Primitives.wrap(type);
    return stream().map(row -> boxed.cast(maker.apply(row::boxed)));
  }

  /** Reads all the rows as {@link #stream(Class)} does, and closes this result. */
  public <T> List<T> toList(Class<T> type) {
    try (rows) {
      return stream(type).toList();
    }
  }

  /**
   * The rows as Arrow batches. The reader owns its root, whose buffers come from the allocator and
   * are replaced at each batch. Closing the reader frees them and closes this result.
   */
  public ArrowReader toArrow(BufferAllocator allocator) {
    return new ResultReader(claim(), allocator);
  }

  private Rows claim() {
    if (claimed.getAndSet(true)) {
      throw new RangefoldException(
          ErrorCode.INVALID_CURSOR_STATE, "A result can be read only once");
    }
    return rows;
  }

  /** Stops the query, from any thread, and frees what it holds. */
  @Override
  public void close() {
    rows.close();
  }
}
