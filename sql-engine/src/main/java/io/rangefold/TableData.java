package io.rangefold;

import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.engine.embed.HeapColumn;
import io.rangefold.engine.embed.HeapTable;
import io.rangefold.engine.embed.ObjectColumn;
import io.rangefold.engine.embed.ReaderTable;
import io.rangefold.engine.embed.RootTable;
import io.rangefold.engine.embed.StreamTable;
import io.rangefold.engine.remote.RemoteTable;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * An application's rows, to be {@link Rangefold#register registered} as a table or {@link
 * Rangefold#append appended} to one. They are read where they lie, and stay the application's: it
 * closes what needs closing, and changes nothing while a statement is reading it.
 */
public final class TableData {
  private final ScannableTable table;

  private TableData(ScannableTable table) {
    this.table = table;
  }

  /** The rows that the root has whenever a statement reads it. Once it is closed, that fails. */
  public static TableData of(VectorSchemaRoot root) {
    return new TableData(new RootTable(root, null));
  }

  /** As {@link #of(VectorSchemaRoot)}, for a root with dictionary-encoded vectors. */
  public static TableData of(VectorSchemaRoot root, DictionaryProvider dictionaries) {
    return new TableData(new RootTable(root, dictionaries));
  }

  /** The reader's remaining batches. They stream, so a second scan is an error. */
  public static TableData of(ArrowReader reader) {
    return new TableData(ReaderTable.of(reader));
  }

  /**
   * The objects that a list, or any other {@code Iterable}, has now. A record has a column for each
   * component, and a bean one for each property. Any other class has one column, {@code value}.
   */
  public static <T> TableData of(Class<T> type, Iterable<? extends @Nullable T> objects) {
    return new TableData(HeapTable.of(type, objects));
  }

  /**
   * The objects of a stream, with the columns that a list of them would have. They are taken as a
   * statement reads them, so a second scan is an error.
   */
  public static <T> TableData of(Class<T> type, Stream<? extends @Nullable T> objects) {
    return new TableData(StreamTable.of(type, objects.iterator()));
  }

  /**
   * A table or view of another database. Its columns are found now. Each scan borrows a connection,
   * asks for the columns that it uses, sends the simple filters, and streams the rows.
   *
   * @param name the table's name, after that of its schema if need be. Each is quoted, so it must
   *     have the case that the other database has stored.
   */
  public static TableData ofTable(DataSource source, String... name) {
    return new TableData(RemoteTable.ofTable(source, List.of(name)));
  }

  /**
   * The result of a query in another database's own SQL, with a value for each {@code ?}. It
   * becomes a subquery, which is read as {@link #ofTable} reads a table.
   */
  public static TableData ofQuery(DataSource source, String sql, @Nullable Object... parameters) {
    return new TableData(RemoteTable.ofQuery(source, sql, Arrays.asList(parameters)));
  }

  /** The same table of another database, fetched so many rows at a time. By default, 4,096. */
  public TableData fetchSize(int rows) {
    if (!(table instanceof RemoteTable remote)) {
      throw new RangefoldException(
          ErrorCode.INVALID_CALL, "Only a table or a query of another database has a fetch size");
    }
    return new TableData(remote.withFetchSize(rows));
  }

  /** Begins a table whose columns are arrays of equal length. */
  public static Builder builder() {
    return new Builder();
  }

  ScannableTable table() {
    return table;
  }

  ScannableTable toAppend() {
    return table instanceof HeapTable heap ? heap.toAppend() : table;
  }

  /** Collects arrays as columns, without copying them. */
  public static final class Builder {
    private final List<HeapColumn> columns = new ArrayList<>();

    private Builder() {}

    public Builder column(String name, long[] values) {
      return add(HeapColumn.of(name, values));
    }

    public Builder column(String name, int[] values) {
      return add(HeapColumn.of(name, values));
    }

    public Builder column(String name, double[] values) {
      return add(HeapColumn.of(name, values));
    }

    public Builder column(String name, float[] values) {
      return add(HeapColumn.of(name, values));
    }

    public Builder column(String name, boolean[] values) {
      return add(HeapColumn.of(name, values));
    }

    /** A column whose type follows from the array's, such as {@code String[]}. Null is NULL. */
    public Builder column(String name, @Nullable Object[] values) {
      Class<?> type = values.getClass().getComponentType();
      return add(HeapColumn.of(ObjectColumn.ofValues(name, type), Arrays.asList(values)));
    }

    private Builder add(HeapColumn column) {
      columns.add(column);
      return this;
    }

    public TableData build() {
      return new TableData(new HeapTable(columns));
    }
  }
}
