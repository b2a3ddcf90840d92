package io.rangefold.engine.remote;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A connection of the application's, with what is needed to give it back as it was. */
final class BorrowedConnection {
  private static final String POSTGRES_CONNECTION = "org.postgresql.core.BaseConnection";

  private final Connection connection;
  private volatile @Nullable PreparedStatement statement;
  private volatile boolean isPostgres;
  private boolean hadAutoCommit;
  private boolean ownsTransaction;

  private interface Step {
    void run() throws SQLException;
  }

  BorrowedConnection(Connection connection) {
    this.connection = connection;
  }

  /**
   * Turns auto-commit off, since PostgreSQL fetches a result in pieces only within a transaction.
   * If it was off, the application may have a transaction open, which is not ours to end.
   */
  void begin() throws SQLException {
    isPostgres = Dialect.isPostgres(connection);
    if (connection.getAutoCommit()) {
      connection.setAutoCommit(false);
      hadAutoCommit = true;
    }
    ownsTransaction = hadAutoCommit || "IDLE".equals(callPostgres("getTransactionState"));
  }

  Connection connection() {
    return connection;
  }

  PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement prepared = connection.prepareStatement(sql);
    statement = prepared;
    return prepared;
  }

  /** Called from another thread. PostgreSQL's {@code Statement.cancel} does not stop a fetch. */
  void cancel() {
    PreparedStatement running = statement;
    if (callPostgres("cancelQuery") == null && running != null) {
      attempt(running::cancel);
    }
  }

  /** Ends the connection for good, from any thread. */
  void abort() {
    attempt(() -> connection.abort(Runnable::run));
  }

  /** A connection that cannot be restored is aborted, so that no pool hands it out again. */
  void release() {
    PreparedStatement open = statement;
    if (open != null) {
      attempt(open::close);
    }
    if (!attempt(this::restore)) {
      abort();
    }
    attempt(connection::close);
  }

  private void restore() throws SQLException {
    if (ownsTransaction) {
      connection.rollback();
    }
    if (hadAutoCommit) {
      connection.setAutoCommit(true);
    }
  }

  /** The text of what a method of PostgreSQL's driver returns, or null if it cannot be called. */
  private @Nullable String callPostgres(String method) {
    try {
      if (!isPostgres) {
        return null;
      }
      Class<?> driver =
          Class.forName(POSTGRES_CONNECTION, false, connection.getClass().getClassLoader());
      return String.valueOf(driver.getMethod(method).invoke(connection.unwrap(driver)));
    } catch (SQLException | ReflectiveOperationException e) {
      return null;
    }
  }

  private static boolean attempt(Step step) {
    try {
      step.run();
      return true;
    } catch (SQLException | RuntimeException e) {
      return false;
    }
  }
}
