package io.rangefold.limits;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Jazzer's target for the SQL front end: any text must be planned, or refused with an error of
 * ours. With the test class path, run
 *
 * <pre>
 * java com.code_intelligence.jazzer.Jazzer '--instrumentation_includes=io.rangefold.engine.**' \
 *     --target_class=io.rangefold.limits.SqlFuzzer -max_total_time=600 CORPUS
 * </pre>
 *
 * where {@link MutatedSqlTest#main} has filled the folder CORPUS.
 */
public final class SqlFuzzer {
  private static final Connection CONNECTION = connect();

  private SqlFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    plan(new String(bytes, StandardCharsets.UTF_8));
  }

  /** Returns whether the statement was accepted. It is never run. */
  static boolean plan(String sql) {
    try {
      CONNECTION.prepareStatement(sql).close();
      return true;
    } catch (SQLException e) {
      if (e.getSQLState().startsWith("XX")) {
        throw new AssertionError(sql, e);
      }
      return false;
    }
  }

  private static Connection connect() {
    try {
      Connection connection = DriverManager.getConnection("jdbc:rangefold:");
      try (Statement statement = connection.createStatement()) {
        for (String sql : MutatedSqlTest.statements()) {
          if (sql.startsWith("CREATE TABLE")) {
            statement.execute(sql.replace("CREATE TABLE", "CREATE OR REPLACE TABLE"));
          }
        }
      }
      return connection;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
