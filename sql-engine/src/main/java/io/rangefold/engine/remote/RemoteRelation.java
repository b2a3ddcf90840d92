package io.rangefold.engine.remote;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.type.Field;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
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
    List<String> names,
    List<RemoteType> types) {
  /** Asks for the columns, by a query that gives no rows; see also {@link OpenDecimals}. */
  static RemoteRelation describe(
      RemoteConnection remote, Function<Dialect, String> source, List<@Nullable Object> parameters)
      throws SQLException {
    Dialect dialect = Dialect.of(remote.connection());
    String from = source.apply(dialect);
    try (PreparedStatement statement = remote.prepare("SELECT * FROM " + from + " WHERE 1 = 0")) {
      bind(statement, parameters);
      ResultSetMetaData columns = statement.executeQuery().getMetaData();
      List<String> names = new ArrayList<>();
      List<RemoteType> types = new ArrayList<>();
      List<Integer> open = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String name = columns.getColumnLabel(i);
        if (names.contains(name)) {
          throw new RangefoldException(
              ErrorCode.DUPLICATE_COLUMN,
              "The other database's query has two columns \"" + name + "\"; rename one with AS");
        }
        names.add(name);
        types.add(RemoteType.of(columns, i, dialect));
        if (OpenDecimals.isOpen(columns, i)) {
          open.add(i - 1);
        }
      }
      RemoteRelation declared = new RemoteRelation(dialect, from, parameters, names, types);
      return open.isEmpty() ? declared : declared.withSampled(open, remote);
    }
  }

  /** The same relation, with scales for some columns that suit its first rows. */
  private RemoteRelation withSampled(List<Integer> open, RemoteConnection remote)
      throws SQLException {
    RemoteQuery query = new RemoteQuery(this, open, List.of());
    PreparedStatement statement = remote.prepare(query.sql());
    query.bind(statement);
    List<OpenDecimals.Digits> digits = OpenDecimals.sample(statement, open.size());
    List<RemoteType> sampled = new ArrayList<>(types);
    for (int i = 0; i < open.size(); i++) {
      RemoteType type = types.get(open.get(i));
      sampled.set(open.get(i), type.as(digits.get(i).adjust(type.sqlType())));
    }
    return new RemoteRelation(dialect, from, parameters, names, sampled);
  }

  List<Field> fields() {
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Field(names.get(i), types.get(i).sqlType(), true))
        .toList();
  }

  /** Sets the first parameters of a statement, and returns their number. */
  static int bind(PreparedStatement statement, List<@Nullable Object> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, values.get(i));
    }
    return values.size();
  }
}
