package io.rangefold.jdbc;

import io.rangefold.Rangefold;
import io.rangefold.engine.Product;
import io.rangefold.engine.session.Session;
import io.rangefold.jdbc.defaults.ConnectionDefaults;
import io.rangefold.jdbc.defaults.SelfWrapper;
import io.rangefold.runtime.error.ErrorCode;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A connection, which is one session of a database. */
final class JdbcConnection implements ConnectionDefaults, SelfWrapper {
  private final String url;
  private final Session session;
  private boolean readOnly;

  JdbcConnection(String url, Properties properties) throws SQLException {
    Address address = SqlExceptions.call(() -> Address.parse(url, properties));
    this.url = url;
    session = SqlExceptions.call(() -> Session.open(address.database(), address.settings()));
  }

  /** The session, which must be open. */
  Session session() throws SQLException {
    checkOpen();
    return session;
  }

  void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlExceptions.of(ErrorCode.CONNECTION_CLOSED, "The connection is closed");
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    return new JdbcStatement(this);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return new JdbcPreparedStatement(this, sql, null);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    return new JdbcPreparedStatement(this, sql, KeyRequests.of(keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
    return new JdbcPreparedStatement(this, sql, KeyRequests.of(keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
    return new JdbcPreparedStatement(this, sql, KeyRequests.of(keys));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new JdbcDatabaseMetaData(this, url);
  }

  @Override
  public Array createArrayOf(String typeName, @Nullable Object[] elements) throws SQLException {
    return values(null).createArray(typeName, elements);
  }

  @Override
  public Struct createStruct(String typeName, @Nullable Object[] attributes) throws SQLException {
    return values(null).createStruct(typeName, attributes);
  }

  /** Converts values with the time zone of a calendar, or else with the JVM's. */
  JdbcValues values(@Nullable Calendar calendar) {
    return new JdbcValues(this, new LegacyTimes(calendar));
  }

  ZoneId timeZone() {
    return session.settings().timeZone();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Rangefold.class || type == Session.class || type.isInstance(this);
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (type == Rangefold.class) {
      return type.cast(Rangefold.of(this));
    }
    return type == Session.class ? type.cast(session()) : SelfWrapper.super.unwrap(type);
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return session().autoCommit();
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    SqlExceptions.run(() -> session.setAutoCommit(autoCommit));
  }

  @Override
  public void commit() throws SQLException {
    SqlExceptions.run(session::commit);
  }

  @Override
  public void rollback() throws SQLException {
    SqlExceptions.run(session::rollback);
  }

  /** A hint, as JDBC defines it. Writes are not refused. */
  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    this.readOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return readOnly;
  }

  @Override
  public String getCatalog() {
    return Product.CATALOG;
  }

  @Override
  public String getSchema() throws SQLException {
    return session().schema();
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    SqlExceptions.run(() -> session.useSchema(schema));
  }

  @Override
  public boolean isClosed() {
    return session.isClosed();
  }

  @Override
  public void close() {
    session.close();
  }
}
