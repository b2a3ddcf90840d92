package io.rangefold.jdbc;

import io.rangefold.engine.client.RowCursor;
import io.rangefold.engine.client.Statements;
import io.rangefold.engine.client.Statements.Expected;
import io.rangefold.engine.session.KeyRequest;
import io.rangefold.engine.session.Session;
import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.Rows;
import io.rangefold.jdbc.defaults.SelfWrapper;
import io.rangefold.jdbc.defaults.StatementDefaults;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs SQL and holds its current result. Other threads may call {@link #cancel} and close it. */
class JdbcStatement implements StatementDefaults, SelfWrapper {
  private static final long NO_COUNT = -1;

  private final JdbcConnection connection;
  private final Session session;
  private final List<String> batch = new ArrayList<>();
  private volatile Execution execution = new Execution(0);
  private volatile @Nullable JdbcResultSet result;
  private volatile @Nullable JdbcResultSet generatedKeys;
  private volatile boolean closed;
  private long updateCount = NO_COUNT;
  private long maxRows;
  private int timeoutSeconds;
  private int fetchSize;
  private boolean poolable;
  private boolean closeOnCompletion;

  JdbcStatement(JdbcConnection connection) throws SQLException {
    this.connection = connection;
    session = connection.session();
  }

  @Override
  public final boolean execute(String sql) throws SQLException {
    return executeText(sql, Expected.EITHER, null);
  }

  @Override
  public final boolean execute(String sql, int keys) throws SQLException {
    return executeText(sql, Expected.EITHER, KeyRequests.of(keys));
  }

  @Override
  public final boolean execute(String sql, int[] keys) throws SQLException {
    return executeText(sql, Expected.EITHER, KeyRequests.of(keys));
  }

  @Override
  public final boolean execute(String sql, String[] keys) throws SQLException {
    return executeText(sql, Expected.EITHER, KeyRequests.of(keys));
  }

  @Override
  public final ResultSet executeQuery(String sql) throws SQLException {
    executeText(sql, Expected.ROWS, null);
    return requireResult();
  }

  @Override
  public final long executeLargeUpdate(String sql) throws SQLException {
    return update(sql, null);
  }

  @Override
  public final long executeLargeUpdate(String sql, int keys) throws SQLException {
    return update(sql, KeyRequests.of(keys));
  }

  @Override
  public final long executeLargeUpdate(String sql, int[] keys) throws SQLException {
    return update(sql, KeyRequests.of(keys));
  }

  @Override
  public final long executeLargeUpdate(String sql, String[] keys) throws SQLException {
    return update(sql, KeyRequests.of(keys));
  }

  private long update(String sql, @Nullable KeyRequest keys) throws SQLException {
    executeText(sql, Expected.COUNT, keys);
    return updateCount;
  }

  /** Returns whether the statement gave a result. */
  boolean executeText(String sql, Expected expected, @Nullable KeyRequest keys)
      throws SQLException {
    Outcome outcome =
        start(
            cancellation -> {
              String text = keys == null ? sql : session.returning(sql, keys, cancellation);
              return Statements.execute(session, text, List.of(), expected, cancellation);
            });
    present(outcome, expected == Expected.COUNT || keys != null);
    return result != null;
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    batch.add(sql);
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    checkOpen();
    long[] counts = new long[batch.size()];
    int done = 0;
    try {
      for (; done < counts.length; done++) {
        counts[done] = executeLargeUpdate(batch.get(done));
      }
      return counts;
    } catch (SQLException e) {
      throw batchFailure(e, Arrays.copyOf(counts, done));
    } finally {
      batch.clear();
    }
  }

  static BatchUpdateException batchFailure(SQLException cause, long[] counts) {
    BatchUpdateException failure =
        new BatchUpdateException(cause.getMessage(), cause.getSQLState(), 0, counts, cause);
    failure.setNextException(cause);
    return failure;
  }

  /** Ends the previous execution and begins another with the given work. */
  final <T> T start(Function<Cancellation, T> work) throws SQLException {
    Execution next = new Execution(timeoutSeconds);
    discardResult();
    discardKeys();
    // Published before the check, so that a close on another thread is either seen or cancels it.
    execution = next;
    checkOpen();
    return SqlExceptions.call(() -> next.step(() -> work.apply(next.cancellation())));
  }

  /**
   * Makes the outcome of the latest execution the current result.
   *
   * @param asKeys whether the rows of a RETURNING are the generated keys, beside an update count
   */
  final void present(Outcome outcome, boolean asKeys) throws SQLException {
    if (outcome instanceof Rows rows) {
      Execution current = execution;
      RowCursor cursor =
          new RowCursor(
              rows.fields(), rows.timeZone(), () -> current.step(rows::next), rows::close);
      if (asKeys && rows.changed().isPresent()) {
        updateCount = rows.changed().getAsLong();
        generatedKeys = new JdbcResultSet(this, cursor);
      } else {
        cursor.limit(maxRows == 0 ? Long.MAX_VALUE : maxRows);
        result = new JdbcResultSet(this, cursor);
      }
    } else if (outcome instanceof Outcome.Updated updated) {
      updateCount = updated.count();
    }
  }

  final ResultSet requireResult() throws SQLException {
    ResultSet current = result;
    if (current == null) {
      throw closedError();
    }
    return current;
  }

  /** Called when the application closes a result of this statement. */
  final void resultClosed(JdbcResultSet closedResult) {
    if (closedResult.equals(result) && closeOnCompletion) {
      close();
    }
  }

  private void discardResult() {
    JdbcResultSet previous = result;
    result = null;
    updateCount = NO_COUNT;
    if (previous != null) {
      previous.close();
    }
  }

  private void discardKeys() {
    JdbcResultSet previous = generatedKeys;
    generatedKeys = null;
    if (previous != null) {
      previous.close();
    }
  }

  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (closed) {
      throw closedError();
    }
  }

  private static SQLException closedError() {
    return SqlExceptions.of(ErrorCode.INVALID_CALL, "The statement is closed");
  }

  @Override
  public final @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return result;
  }

  @Override
  public final long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return updateCount;
  }

  @Override
  public final boolean getMoreResults() throws SQLException {
    checkOpen();
    discardResult();
    return false;
  }

  final JdbcConnection connection() {
    return connection;
  }

  @Override
  public final ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    ResultSet keys = generatedKeys;
    return keys != null ? keys : new Listing("").toResultSet(this);
  }

  @Override
  public final void cancel() {
    execution.cancellation().cancel();
  }

  @Override
  public final void close() {
    closed = true;
    cancel();
    discardResult();
    discardKeys();
  }

  @Override
  public final boolean isClosed() {
    return closed || connection.isClosed();
  }

  @Override
  public final Connection getConnection() {
    return connection;
  }

  @Override
  public final long getLargeMaxRows() {
    return maxRows;
  }

  @Override
  public final void setLargeMaxRows(long rows) throws SQLException {
    SqlExceptions.requireNotNegative(rows, "most rows");
    maxRows = rows;
  }

  @Override
  public final int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public final void setQueryTimeout(int seconds) throws SQLException {
    SqlExceptions.requireNotNegative(seconds, "timeout");
    timeoutSeconds = seconds;
  }

  @Override
  public final int getFetchSize() {
    return fetchSize;
  }

  @Override
  public final void setFetchSize(int rows) throws SQLException {
    SqlExceptions.requireNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  @Override
  public final boolean isPoolable() {
    return poolable;
  }

  @Override
  public final void setPoolable(boolean poolable) {
    this.poolable = poolable;
  }

  @Override
  public final boolean isCloseOnCompletion() {
    return closeOnCompletion;
  }

  @Override
  public final void closeOnCompletion() {
    closeOnCompletion = true;
  }
}
