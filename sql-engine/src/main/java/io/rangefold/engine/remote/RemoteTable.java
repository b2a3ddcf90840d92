package io.rangefold.engine.remote;

import com.google.common.base.CharMatcher;
import io.rangefold.engine.catalog.ScannableTable;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.exec.Operator;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.exec.Source;
import io.rangefold.runtime.table.ColumnBound;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A table or a query of another database. Each scan asks it anew, on a connection of its own. */
public final class RemoteTable extends ScannableTable {
  /** Its size is unknown. Taking it to be large makes a join build its other side. */
  static final int ASSUMED_ROWS = 10_000_000;

  private static final int DEFAULT_FETCH_SIZE = 4096;

  private final DataSource source;
  private final RemoteRelation relation;
  private final List<Field> fields;
  private final int fetchSize;

  private RemoteTable(DataSource source, RemoteRelation relation, int fetchSize) {
    this.source = source;
    this.relation = relation;
    fields = relation.fields();
    this.fetchSize = fetchSize;
  }

  /** The table whose name has these parts, each exactly as the other database holds it. */
  public static RemoteTable ofTable(DataSource source, List<String> name) {
    if (name.isEmpty()) {
      throw new RangefoldException(ErrorCode.INVALID_ARGUMENT, "A table needs a name");
    }
    return describe(
        source,
        dialect -> name.stream().map(dialect::identifier).collect(Collectors.joining(".")),
        List.of());
  }

  public static RemoteTable ofQuery(
      DataSource source, String sql, List<@Nullable Object> parameters) {
    String query = CharMatcher.whitespace().or(CharMatcher.is(';')).trimFrom(sql);
    // A comment on the last line must not take in the parenthesis.
    String end = query.contains("--") || query.contains("#") ? "\n" : "";
    return describe(source, dialect -> "(" + query + end + ") q", new ArrayList<>(parameters));
  }

  private static RemoteTable describe(
      DataSource source, Function<Dialect, String> from, List<@Nullable Object> parameters) {
    try (RemoteConnection remote = new RemoteConnection(source, new Cancellation()::check)) {
      RemoteRelation relation =
          remote.call(() -> RemoteRelation.describe(remote, from, parameters));
      if (relation.names().isEmpty()) {
        throw new RangefoldException(
            ErrorCode.INVALID_ARGUMENT, "A table needs at least one column");
      }
      return new RemoteTable(source, relation, DEFAULT_FETCH_SIZE);
    }
  }

  public RemoteTable withFetchSize(int rows) {
    if (rows <= 0) {
      throw new RangefoldException(
          ErrorCode.INVALID_ARGUMENT, "The fetch size must be positive, but is " + rows);
    }
    return new RemoteTable(source, relation, rows);
  }

  @Override
  public List<Field> fields() {
    return fields;
  }

  @Override
  public double rowCount() {
    return ASSUMED_ROWS;
  }

  /** A second scan could see other rows, and costs more than keeping those of the first. */
  @Override
  public boolean isRepeatable() {
    return false;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public String remoteSql(List<Integer> columns, List<ColumnBound> hints) {
    return new RemoteQuery(relation, columns, hints).sql();
  }

  @Override
  public Operator scan(List<Integer> columns, List<ColumnBound> hints) {
    return new Operator() {
      @Override
      public List<DataType> types() {
        return columns.stream().map(column -> fields().get(column).type()).toList();
      }

      @Override
      public Source open(Query query) {
        RemoteConnection remote = new RemoteConnection(source, query::checkCancelled);
        query.onClose(remote::close);
        return new RemoteScan(query, remote, new RemoteQuery(relation, columns, hints), fetchSize);
      }
    };
  }
}
