package io.rangefold.jdbc.defaults;

import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;

/** Refusals of JDBC's optional features. */
public final class Unsupported {
  /** "Optional feature not implemented". On 0A000, HikariCP would discard the connection. */
  private static final String SQL_STATE = "HYC00";

  private Unsupported() {}

  public static SQLFeatureNotSupportedException feature(String name) {
    return new SQLFeatureNotSupportedException(name + " is not supported", SQL_STATE);
  }

  /** Refuses a map from SQL types to classes, unless it is empty. */
  public static void typeMap(Map<String, Class<?>> map) throws SQLFeatureNotSupportedException {
    unless(map.isEmpty(), "A user-defined type");
  }

  static SQLFeatureNotSupportedException update() {
    return feature("Changing a table through a result");
  }

  static void unless(boolean supported, String name) throws SQLFeatureNotSupportedException {
    if (!supported) {
      throw feature(name);
    }
  }
}
