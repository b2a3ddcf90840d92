package io.rangefold.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Random nested queries beside DuckDB. {@code -Dsubqueries.count} and {@code -Dsubqueries.seed} ask
 * for more, or others.
 */
class SubqueryDifferentialTest {
  private static final int MAX_LENGTH = 900;

  @Test
  void nestedQueriesGiveDuckDbsAnswers() throws SQLException {
    RandomSubqueries generator = new RandomSubqueries(Long.getLong("subqueries.seed", 1));
    int count = Integer.getInteger("subqueries.count", 100);
    List<String> faults = new ArrayList<>();
    try (Connection rangefold = DriverManager.getConnection("jdbc:rangefold:");
        Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
      for (String sql : generator.tables()) {
        Answers.execute(sql, rangefold, duckdb);
      }
      for (int compared = 0; compared < count; ) {
        String sql = generator.query();
        Object expected = sql.length() <= MAX_LENGTH ? outcome(duckdb, sql) : "too long";
        // DuckDB refuses some correlations.
        if (expected instanceof List) {
          compared++;
          Object actual = outcome(rangefold, sql);
          if (!actual.equals(expected)) {
            faults.add(sql + "\n  gives " + actual + "\n  and not " + expected + "\n");
          }
        }
      }
    }
    faults.sort(Comparator.comparingInt(String::length));
    assertThat(faults.stream().limit(5)).as("the shortest of %d faults", faults.size()).isEmpty();
  }

  /** The rows, or the error's message. */
  private static Object outcome(Connection connection, String sql) {
    try {
      return Answers.of(connection, sql);
    } catch (SQLException e) {
      return e.toString();
    }
  }
}
