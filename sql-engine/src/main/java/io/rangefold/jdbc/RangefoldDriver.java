package io.rangefold.jdbc;

import io.rangefold.engine.Product;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The driver for {@code jdbc:rangefold:[name][?key=value&...]}. {@link DriverManager} finds it on
 * the class path.
 */
public final class RangefoldDriver implements Driver {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "threads", "The most threads that a statement uses",
          "memory_limit", "The memory for tables and running statements, such as 4GB",
          "temp_directory", "Where work that does not fit in memory is kept",
          "time_zone", "The zone in which a TIMESTAMPTZ is read and shown",
          "files", "The folders that SQL may read and write, separated by commas");

  static {
    try {
      DriverManager.registerDriver(new RangefoldDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    return acceptsURL(url)
        ? new JdbcConnection(url, properties == null ? new Properties() : properties)
        : null;
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(Address.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return SETTINGS.keySet().stream()
        .sorted()
        .map(key -> describe(key, properties == null ? null : properties.getProperty(key)))
        .toArray(DriverPropertyInfo[]::new);
  }

  private static DriverPropertyInfo describe(String key, @Nullable String value) {
    DriverPropertyInfo info = new DriverPropertyInfo(key, value);
    info.description = SETTINGS.get(key);
    return info;
  }

  @Override
  public int getMajorVersion() {
    return Product.MAJOR_VERSION;
  }

  @Override
  public int getMinorVersion() {
    return Product.MINOR_VERSION;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("io.rangefold");
  }
}
