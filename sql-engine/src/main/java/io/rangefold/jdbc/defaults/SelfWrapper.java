package io.rangefold.jdbc.defaults;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps no other. */
public interface SelfWrapper extends Wrapper {
  @Override
  default boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  @Override
  default <T> T unwrap(Class<T> type) throws SQLException {
    Unsupported.unless(isWrapperFor(type), "Unwrapping to " + type.getName());
    return type.cast(this);
  }
}
