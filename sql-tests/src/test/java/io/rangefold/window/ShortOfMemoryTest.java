package io.rangefold.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sorts and windows over several times the budget give the answers that they give in memory. */
class ShortOfMemoryTest {
  private static final String ROWS =
      """
      WITH t AS (
        SELECT i, k, 'a key that is rather long ' || k AS s
        FROM (SELECT i, CAST(i AS BIGINT) * i % 1000003 AS k FROM generate_series(1, 400000) AS g(i)))
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT i FROM t ORDER BY s DESC OFFSET 250000",
        "SELECT i FROM t ORDER BY LEAST(k, 5) LIMIT 1 OFFSET 300000",
        "SELECT SUM(r % 97) FROM (SELECT RANK() OVER (PARTITION BY LEAST(k, 99999) ORDER BY s) AS r FROM t)",
        "SELECT SUM(r) FROM (SELECT MIN(i) OVER (ORDER BY k RANGE 300000 PRECEDING) AS r FROM t)",
        "SELECT MAX(r) FROM (SELECT LAG(s, 200000) OVER (ORDER BY k) AS r FROM t)",
        "SELECT SUM(r) FROM (SELECT i * COUNT(s) OVER () AS r FROM t)"
      })
  void theAnswerDoesNotDependOnTheBudget(String query) throws SQLException {
    assertThat(firstValue("?memory_limit=16MB&threads=2", query))
        .isNotNull()
        .isEqualTo(firstValue("", query));
  }

  private static String firstValue(String settings, String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:" + settings);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(ROWS + query)) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }
}
