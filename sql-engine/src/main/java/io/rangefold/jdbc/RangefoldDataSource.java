package io.rangefold.jdbc;

import io.rangefold.jdbc.defaults.SelfWrapper;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections to one URL. They share a database only if the URL names one. */
public final class RangefoldDataSource implements DataSource, SelfWrapper {
  private String url;
  private @Nullable PrintWriter logWriter;
  private int loginTimeout;

  /** For containers, which then call {@link #setUrl}. */
  public RangefoldDataSource() {
    this(Address.PREFIX);
  }

  public RangefoldDataSource(String url) {
    this.url = url;
  }

  public String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return new JdbcConnection(url, new Properties());
  }

  /** There are no accounts, so the user and password are ignored. */
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return getConnection();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() {
    return new RangefoldDriver().getParentLogger();
  }
}
