package io.rangefold.engine.embed;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import io.rangefold.engine.mapping.Typing;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.flow.SerialSource;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects of a stream. The first of them choose the types that depend on values. */
public final class StreamTable extends SingleScanTable {
  private static final int SAMPLE_ROWS = 1000;

  private final List<ObjectColumn> sources;
  private final Iterator<?> objects;

  private StreamTable(List<Field> fields, List<ObjectColumn> sources, Iterator<?> objects) {
    super(fields, "A Stream");
    this.sources = sources;
    this.objects = objects;
  }

  /** Takes no object from the stream unless a type depends on the values. */
  public static StreamTable of(Class<?> type, Iterator<?> objects) {
    List<@Nullable Object> sample = new ArrayList<>();
    Supplier<List<@Nullable Object>> taken =
        Suppliers.memoize(() -> take(objects, SAMPLE_ROWS, sample));
    Iterable<@Nullable Object> first = () -> taken.get().iterator();
    List<ObjectColumn> sources = ObjectColumn.of(type);
    List<Field> fields = sources.stream().map(each -> each.field(first, Typing.SAMPLE)).toList();
    return new StreamTable(fields, sources, Iterators.concat(sample.iterator(), objects));
  }

  private static List<@Nullable Object> take(
      Iterator<?> objects, int count, List<@Nullable Object> into) {
    try {
      while (into.size() < count && objects.hasNext()) {
        into.add(objects.next());
      }
      return into;
    } catch (RuntimeException e) {
      throw e instanceof RangefoldException ours
          ? ours
          : new RangefoldException(ErrorCode.IO, "A Stream failed: " + e, e);
    }
  }

  @Override
  Source stream(Query query, List<Integer> columns) {
    List<Function<List<?>, Column>> converters =
        columns.stream().map(i -> sources.get(i).converter(fields().get(i).type(), true)).toList();
    return new SerialSource() {
      @Override
      protected @Nullable Batch next() {
        query.checkCancelled();
        List<?> rows = take(objects, query.batchRows(), new ArrayList<>());
        return rows.isEmpty()
            ? null
            : new Batch(
                rows.size(),
                converters.stream().map(each -> each.apply(rows)).toArray(Column[]::new));
      }

      @Override
      public long estimatedRows() {
        return ASSUMED_ROWS;
      }
    };
  }
}
