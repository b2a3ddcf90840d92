package io.rangefold.engine.remote;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query of the other database, as it was when it was described.
 *
 * @param from what follows FROM
 * @param parameters the application's values for the parameters in {@code from}
 */
record RemoteRelation(
    Dialect dialect,
    String from,
    List<@Nullable Object> parameters,
    List<Field> fields,
    List<RemoteType> types) {
  /** Asks for the columns, by a query that gives no rows. */
  static RemoteRelation describe(
      RemoteConnection remote, Function<Dialect, String> source, List<@Nullable Object> parameters)
      throws SQLException {
    Dialect dialect = Dialect.of(remote.connection());
    String from = source.apply(dialect);
    PreparedStatement statement = remote.prepare("SELECT * FROM " + from + " WHERE 1 = 0");
    bind(statement, parameters);
    try (ResultSet none = statement.executeQuery()) {
      ResultSetMetaData columns = none.getMetaData();
      List<Field> fields = new ArrayList<>();
      List<RemoteType> types = new ArrayList<>();
      Set<String> names = new HashSet<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String name = columns.getColumnLabel(i);
        if (!names.add(name)) {
          throw new RangefoldException(
              ErrorCode.DUPLICATE_COLUMN,
              "The other database's query has two columns \"" + name + "\"; rename one with AS");
        }
        types.add(RemoteType.of(columns, i, dialect));
        fields.add(new Field(name, types.get(i - 1).sqlType(), true));
      }
      return new RemoteRelation(dialect, from, parameters, List.copyOf(fields), List.copyOf(types));
    }
  }

  /** Sets the first parameters of a statement, and returns their number. */
  static int bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return values.size();
  }
}
