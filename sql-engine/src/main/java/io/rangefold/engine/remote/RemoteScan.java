package io.rangefold.engine.remote;

import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.column.Column;
import io.rangefold.runtime.column.ColumnBuilder;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Query;
import io.rangefold.runtime.flow.SerialSource;
import io.rangefold.runtime.type.Field;
import io.rangefold.runtime.type.TypeKind;
import io.rangefold.runtime.value.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams the result of a remote query. It holds a connection only from its first row to its last,
 * so scans that follow one another need just one between them.
 */
final class RemoteScan extends SerialSource {
  private final Query query;
  private final RemoteConnection remote;
  private final RemoteQuery request;
  private final int fetchSize;
  private final List<Field> fields;
  private final List<RemoteType> types = new ArrayList<>();
  private @Nullable ResultSet result;
  private boolean ended;

  RemoteScan(Query query, RemoteConnection remote, RemoteQuery request, int fetchSize) {
    this.query = query;
    this.remote = remote;
    this.request = request;
    this.fetchSize = fetchSize;
    fields = request.columns().stream().map(request.relation().fields()::get).toList();
  }

  @Override
  protected @Nullable Batch next() {
    if (ended) {
      return null;
    }
    Batch batch = remote.call(() -> read(result == null ? execute() : result));
    if (ended) {
      remote.close();
    }
    return batch.rows() == 0 ? null : batch;
  }

  private ResultSet execute() throws SQLException {
    PreparedStatement statement = remote.prepare(request.sql());
    statement.setFetchSize(fetchSize);
    request.bind(statement);
    ResultSet rows = statement.executeQuery();
    for (Field field : fields) {
      RemoteType type =
          RemoteType.of(rows.getMetaData(), types.size() + 1, request.relation().dialect());
      if (field.type().kind() == TypeKind.DECIMAL
          && OpenDecimals.isOpen(rows.getMetaData(), types.size() + 1)) {
        type = type.as(field.type());
      } else if (!type.sqlType().equals(field.type())) {
        throw new RangefoldException(
            ErrorCode.TYPE_MISMATCH,
            "Column \"%s\" of the other database has changed from %s to %s; register a new TableData"
                .formatted(field.name(), field.type(), type.sqlType()));
      }
      types.add(type);
    }
    result = rows;
    return rows;
  }

  private Batch read(ResultSet rows) throws SQLException {
    List<ColumnBuilder> columns =
        fields.stream()
            .map(field -> new ColumnBuilder(field.type().layout(), query.batchRows()))
            .toList();
    long maxBytes = query.bufferBytes();
    int count = 0;
    for (long bytes = 0; count < query.batchRows() && (count == 0 || bytes < maxBytes); count++) {
      query.checkCancelled();
      if (!rows.next()) {
        ended = true;
        break;
      }
      bytes = 0;
      for (int i = 0; i < columns.size(); i++) {
        Values.add(fields.get(i).type(), columns.get(i), value(rows, i));
        bytes += columns.get(i).textLength();
      }
    }
    return new Batch(count, columns.stream().map(ColumnBuilder::build).toArray(Column[]::new));
  }

  private @Nullable Object value(ResultSet row, int column) {
    try {
      return types.get(column).read(row, column + 1);
    } catch (SQLException e) {
      throw new RangefoldException(ErrorCode.INVALID_CAST, String.valueOf(e.getMessage()), e)
          .in(place(column));
    } catch (RangefoldException e) {
      throw e.in(place(column));
    }
  }

  private String place(int column) {
    return "column \"" + fields.get(column).name() + "\" of the other database";
  }

  @Override
  public long estimatedRows() {
    return RemoteTable.ASSUMED_ROWS;
  }
}
