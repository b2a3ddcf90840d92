package io.rangefold.expression;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each expression would take minutes or hours within one batch. */
class SlowFunctionTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "regexp_matches(repeat('a', n), '^(.*a){12}b')",
        "strpos(repeat('a', 30 * n), repeat('a', n) || 'ba')",
        "repeat('a', 30 * n) ILIKE '%' || repeat('a_', 50000) || 'b%'",
        "levenshtein(repeat('a', n), repeat('b', n))",
        "regexp_matches(repeat('a', 30 * n), repeat('a', n) || 'b')"
      })
  void aTimeoutStopsTheWorkOnOneValue(String expression) throws SQLException {
    assertTimesOut("SELECT 1000000 AS n", expression);
  }

  @ParameterizedTest
  @ValueSource(strings = {"md5(repeat(s, 20000000))", "strpos(repeat('a1', 100000000), s)"})
  void aTimeoutStopsABatchOfLongValues(String expression) throws SQLException {
    assertTimesOut("SELECT 'a' || i || '1' AS s FROM range(1000) r(i)", expression);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "to_char(now(), repeat('YYYY ', 5000000))",
        "strftime(now(), repeat('%Y', 5000000))",
        "to_number(repeat('1', 5000000), repeat('9', 5000000))"
      })
  void aHugeFormatIsRefused(String expression) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> statement.executeQuery("SELECT " + expression).next())
          .withMessageContaining("A format has at most 10000 characters");
    }
  }

  private static void assertTimesOut(String rows, String expression) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t AS " + rows);
      statement.setQueryTimeout(1);
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> statement.executeQuery("SELECT " + expression + " FROM t").next())
          .matches(e -> e.getSQLState().equals("57014"));
    }
  }
}
