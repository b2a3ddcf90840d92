package io.rangefold.jdbc.defaults;

import java.sql.Blob;
import java.sql.CallableStatement;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Refuses procedures, savepoints and locators, and ignores what only a remote server could use. */
public interface ConnectionDefaults extends Connection {
  @Override
  default CallableStatement prepareCall(String sql) throws SQLException {
    throw Unsupported.feature("A stored procedure");
  }

  @Override
  default String nativeSQL(String sql) {
    return sql;
  }

  @Override
  default void setCatalog(String catalog) {}

  @Override
  default void setTransactionIsolation(int level) throws SQLException {
    Unsupported.unless(
        getMetaData().supportsTransactionIsolationLevel(level), "Isolation above REPEATABLE READ");
  }

  @Override
  default int getTransactionIsolation() {
    return TRANSACTION_REPEATABLE_READ;
  }

  @Override
  default @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  default void clearWarnings() {}

  @Override
  default Statement createStatement(int type, int concurrency) throws SQLException {
    checkResultKind(type, concurrency);
    return createStatement();
  }

  @Override
  default PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    checkResultKind(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  default CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    throw Unsupported.feature("A stored procedure");
  }

  @Override
  default Map<String, Class<?>> getTypeMap() {
    return new HashMap<>();
  }

  @Override
  default void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    throw Unsupported.feature("A user-defined type");
  }

  @Override
  default void setHoldability(int holdability) throws SQLException {
    Unsupported.unless(
        holdability == ResultSet.HOLD_CURSORS_OVER_COMMIT, "Closing results at commit");
  }

  @Override
  default int getHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  default Savepoint setSavepoint() throws SQLException {
    throw Unsupported.feature("A savepoint");
  }

  @Override
  default Savepoint setSavepoint(String name) throws SQLException {
    throw Unsupported.feature("A savepoint");
  }

  @Override
  default void rollback(Savepoint savepoint) throws SQLException {
    throw Unsupported.feature("A savepoint");
  }

  @Override
  default void releaseSavepoint(Savepoint savepoint) throws SQLException {
    throw Unsupported.feature("A savepoint");
  }

  @Override
  default Statement createStatement(int type, int concurrency, int holdability)
      throws SQLException {
    return createStatement(type, concurrency);
  }

  @Override
  default PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return prepareStatement(sql, type, concurrency);
  }

  @Override
  default CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    throw Unsupported.feature("A stored procedure");
  }

  @Override
  default Clob createClob() throws SQLException {
    throw Unsupported.feature("Clob");
  }

  @Override
  default Blob createBlob() throws SQLException {
    throw Unsupported.feature("Blob");
  }

  @Override
  default NClob createNClob() throws SQLException {
    throw Unsupported.feature("NClob");
  }

  @Override
  default SQLXML createSQLXML() throws SQLException {
    throw Unsupported.feature("SQLXML");
  }

  @Override
  default boolean isValid(int timeout) throws SQLException {
    return !isClosed();
  }

  @Override
  default void setClientInfo(String name, String value) {}

  @Override
  default void setClientInfo(Properties properties) {}

  @Override
  default @Nullable String getClientInfo(String name) {
    return null;
  }

  @Override
  default Properties getClientInfo() {
    return new Properties();
  }

  @Override
  default void abort(Executor executor) throws SQLException {
    close();
  }

  @Override
  default void setNetworkTimeout(Executor executor, int milliseconds) {}

  @Override
  default int getNetworkTimeout() {
    return 0;
  }

  private static void checkResultKind(int type, int concurrency) throws SQLException {
    Unsupported.unless(type == ResultSet.TYPE_FORWARD_ONLY, "Scrolling a result");
    if (concurrency != ResultSet.CONCUR_READ_ONLY) {
      throw Unsupported.update();
    }
  }
}
