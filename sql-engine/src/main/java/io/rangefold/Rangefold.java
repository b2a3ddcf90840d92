package io.rangefold;

import io.rangefold.engine.client.Statements;
import io.rangefold.engine.client.Statements.Expected;
import io.rangefold.engine.session.Database;
import io.rangefold.engine.session.Session;
import io.rangefold.engine.session.Settings;
import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.Rows;
import io.rangefold.engine.udf.Reducer;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A database in memory, and a connection to it.
 *
 * <pre>{@code
 * try (Rangefold db = Rangefold.open()) {
 *   db.register("trades", TableData.of(Trade.class, trades));
 *   List<Total> totals =
 *       db.query("SELECT sym, SUM(qty) AS qty FROM trades WHERE qty > ? GROUP BY sym", 100)
 *           .toList(Total.class);
 * }
 * }</pre>
 *
 * <p>Threads may share a connection, but their statements start one at a time and share its
 * transaction; see {@link #connect}. Interrupting a thread cancels its statement.
 */
public final class Rangefold implements AutoCloseable {
  private final Session session;
  private final Runnable onClose;

  private Rangefold(Session session, Runnable onClose) {
    this.session = session;
    this.onClose = onClose;
  }

  /** Opens a private database with the default settings. */
  public static Rangefold open() {
    return builder().open();
  }

  /**
   * A JDBC connection to Rangefold, seen through this API. {@code
   * connection.unwrap(Rangefold.class)} gives the same. It shares the connection's transaction,
   * settings and temporary tables, and closing it does nothing, since the connection is the
   * application's or its pool's to close.
   */
  public static Rangefold of(Connection connection) throws SQLException {
    return new Rangefold(connection.unwrap(Session.class), () -> {});
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Opens another connection to this database, with its own transaction, settings and temporary
   * tables. Closing it leaves the database open.
   */
  public Rangefold connect() {
    Session other = database().connect(session.settings());
    return new Rangefold(other, other::close);
  }

  /** Runs a query, with a value for each {@code ?}. Its plan is cached by its text. */
  public Result query(String sql, @Nullable Object... parameters) {
    return new Result((Rows) run(sql, parameters, Expected.ROWS));
  }

  /**
   * Runs a statement to its end, and returns the number of rows that it changed or gave. Without
   * parameters, the text may hold several statements.
   */
  public long execute(String sql, @Nullable Object... parameters) {
    return Statements.finish(run(sql, parameters, Expected.EITHER));
  }

  private Outcome run(String sql, @Nullable Object[] parameters, Expected expected) {
    return Statements.execute(
        session, sql, Arrays.asList(parameters), expected, new Cancellation());
  }

  /** Lets every connection read the data as a table, in place of any registered by that name. */
  public void register(String name, TableData data) {
    database().register(name, data.table());
  }

  /** Forgets a registered table, if there is one. */
  public void unregister(String name) {
    database().unregister(name);
  }

  /**
   * Copies rows into a table as one INSERT would, and returns their number. Columns are matched by
   * name, whatever the case and the underscores. If the table lacks one of the names, they go by
   * position, unless another name belongs to a different place: that is an error.
   */
  public long append(String table, TableData data) {
    return session.append(table, data.toAppend(), new Cancellation());
  }

  /**
   * Lets every connection call a scalar function. It replaces one of the same name and argument
   * types, and is an overload of those with other types. It hides any built-in function of its
   * name.
   */
  public void registerFunction(String name, ScalarFunction function) {
    database().registerFunction(function.overloads(name, session.settings().timeZone()));
  }

  /** Registers a volatile function of one argument. See {@link ScalarFunction}. */
  public <A, R> void registerFunction(
      String name,
      Class<A> argument,
      Class<R> result,
      Function<? super A, ? extends @Nullable R> body) {
    registerFunction(name, ScalarFunction.of(argument, result, body));
  }

  /** Registers a volatile function of two arguments. See {@link ScalarFunction}. */
  public <A, B, R> void registerFunction(
      String name,
      Class<A> first,
      Class<B> second,
      Class<R> result,
      BiFunction<? super A, ? super B, ? extends @Nullable R> body) {
    registerFunction(name, ScalarFunction.of(first, second, result, body));
  }

  /** Registers a volatile function of any number of arguments. See {@link ScalarFunction}. */
  public <R> void registerFunction(
      String name,
      List<Class<?>> arguments,
      Class<R> result,
      Function<List<Object>, ? extends @Nullable R> body) {
    registerFunction(name, ScalarFunction.of(arguments, result, body));
  }

  /**
   * Lets every connection call an aggregate, in GROUP BY, in windows, and over range joins without
   * visiting their pairs. It replaces and overloads as a scalar function does. Rows with a NULL
   * argument are skipped, and the result is NULL if none is left.
   *
   * <p>Rows are split among any number of states, which are merged in any order. So {@code merge}
   * must be associative and commutative, with {@code empty} as its identity, and no step may have
   * effects. The steps run on several threads at once, but never on the same state. They may change
   * the arrays of the states that they are given, and must keep no reference to them.
   *
   * @param argument the class of the argument, or a record with a component for each of several
   * @param empty the state of no rows: a boxed primitive, {@code String}, {@code BigDecimal},
   *     {@code BigInteger}, {@code LocalDate}, {@code LocalDateTime}, {@code Instant}, {@code
   *     byte[]}, {@code long[]} or {@code double[]}, or a record of those and of primitives
   * @param add gives the state with one more row
   * @param merge gives the state of the rows of both
   * @param finish gives the result of a state, which may be null
   */
  public <A, S, R> void registerAggregate(
      String name,
      Class<A> argument,
      Class<R> result,
      S empty,
      BiFunction<S, ? super A, S> add,
      BinaryOperator<S> merge,
      Function<? super S, ? extends @Nullable R> finish) {
    Reducer<A, S> reducer = new Reducer<>(name, empty, add, merge, finish);
    database()
        .registerFunction(reducer.toAggregate(argument, result, session.settings().timeZone()));
  }

  private Database database() {
    if (session.isClosed()) {
      throw new RangefoldException(ErrorCode.CONNECTION_CLOSED, "The connection is closed");
    }
    return session.database();
  }

  /**
   * Closes the database, with all its connections and results; or see {@link #connect} and {@link
   * #of}.
   */
  @Override
  public void close() {
    onClose.run();
  }

  /** The settings with which a database is opened. */
  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private String name = "";

    private Builder() {}

    /** Shares the database within this JVM, with {@code jdbc:rangefold:NAME} for one. */
    public Builder name(String name) {
      this.name = name;
      return this;
    }

    /** The most threads that a statement uses. By default, one for each processor. */
    public Builder threads(int count) {
      return set("threads", count);
    }

    /** A budget for tables and statements. By default, all databases in the JVM share one. */
    public Builder memoryLimit(long bytes) {
      return set("memory_limit", bytes);
    }

    /** Where work that does not fit in memory is kept. */
    public Builder tempDirectory(Path folder) {
      return set("temp_directory", folder);
    }

    /** The zone in which a TIMESTAMPTZ is read and shown. By default, UTC. */
    public Builder timeZone(ZoneId zone) {
      return set("time_zone", zone.getId());
    }

    /** The folders in which SQL may read and write. By default, none. */
    public Builder files(Path... folders) {
      StringJoiner list = new StringJoiner(",");
      for (Path folder : folders) {
        String text = folder.toAbsolutePath().toString();
        // The setting would take such a name for another folder's, and grant that one.
        if (text.contains(",") || !text.equals(text.strip())) {
          throw new RangefoldException(
              ErrorCode.INVALID_ARGUMENT,
              "The files setting cannot name a folder with a comma or a final space: " + text);
        }
        list.add(text);
      }
      return set("files", list);
    }

    private Builder set(String key, Object value) {
      settings.put(key, value.toString());
      return this;
    }

    public Rangefold open() {
      Session session = Session.open(name, Settings.of(settings));
      return new Rangefold(session, session.database()::close);
    }
  }
}
