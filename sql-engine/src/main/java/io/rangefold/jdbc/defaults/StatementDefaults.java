package io.rangefold.jdbc.defaults;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Derives the {@code int} counts from the {@code long} ones, and ignores hints. No column generates
 * keys, so a request for them changes nothing.
 */
public interface StatementDefaults extends Statement {
  @Override
  default int executeUpdate(String sql) throws SQLException {
    return narrow(executeLargeUpdate(sql));
  }

  @Override
  default int getMaxFieldSize() {
    return 0;
  }

  @Override
  default void setMaxFieldSize(int max) throws SQLException {
    Unsupported.unless(max == 0, "Cutting values short");
  }

  @Override
  default int getMaxRows() throws SQLException {
    return narrow(getLargeMaxRows());
  }

  @Override
  default void setMaxRows(int max) throws SQLException {
    setLargeMaxRows(max);
  }

  @Override
  default void setEscapeProcessing(boolean enable) {}

  @Override
  default @Nullable SQLWarning getWarnings() {
    return null;
  }

  @Override
  default void clearWarnings() {}

  @Override
  default void setCursorName(String name) throws SQLException {
    throw Unsupported.feature("A named cursor");
  }

  @Override
  default int getUpdateCount() throws SQLException {
    return narrow(getLargeUpdateCount());
  }

  @Override
  default void setFetchDirection(int direction) {}

  @Override
  default int getFetchDirection() {
    return ResultSet.FETCH_FORWARD;
  }

  @Override
  default int getResultSetConcurrency() {
    return ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  default int getResultSetType() {
    return ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  default int[] executeBatch() throws SQLException {
    return Arrays.stream(executeLargeBatch()).mapToInt(StatementDefaults::narrow).toArray();
  }

  @Override
  default boolean getMoreResults(int current) throws SQLException {
    Unsupported.unless(current != KEEP_CURRENT_RESULT, "Keeping several results open");
    return getMoreResults();
  }

  @Override
  default int executeUpdate(String sql, int keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  default int executeUpdate(String sql, int[] keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  default int executeUpdate(String sql, String[] keys) throws SQLException {
    return narrow(executeLargeUpdate(sql, keys));
  }

  @Override
  default int getResultSetHoldability() {
    return ResultSet.HOLD_CURSORS_OVER_COMMIT;
  }

  /** A count as an {@code int}, which saturates. */
  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }
}
