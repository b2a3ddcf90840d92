package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A rearranged bound is exact, whether it is searched or tested on the pairs of narrower ones. */
class TestedBoundsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.id BETWEEN a.id AND a.id + 1",
        "b.id BETWEEN a.id AND a.id + 1 AND (a.id + b.id) % 7 > 0",
        "a.id <= b.id + 0.5 AND b.k < a.hi",
        "b.id < a.id AND a.hi BETWEEN b.k - 90 AND b.k + 90"
      })
  void doesNotOverflowAtTheEndsOfItsType(String narrower) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE t AS
          SELECT i AS id, i + 0 AS k, i + 3 AS hi, i * 7 % 101 + 1 AS y,
                 CASE WHEN i % 3 > 0 THEN -9223372036854775807 ELSE i END AS big
          FROM generate_series(1, 300) AS s(i)""");
      String join = "SELECT SUM(a.id * b.id % 1009) FROM t a JOIN t b ON " + narrower;
      long tested = value(statement, join + " AND b.big - a.y < 3");
      statement.execute("SET \"debug.range_rules\" = false");
      assertThat(tested).isPositive().isEqualTo(value(statement, join + " AND b.big < a.y + 3"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"<", "<=", ">", ">="})
  void limitsAreExactAtTheEndsOfBigint(String comparison) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE t AS SELECT x + i AS x, CAST(x + i AS DECIMAL(38, 0)) AS wide
          FROM (VALUES (-9223372036854775807), (-4611686018427387904), (0), (4611686018427387904),
                       (9223372036854775806)) AS v(x), generate_series(-1, 1) AS s(i)""");
      for (String condition :
          List.of(
              "b.x ? a.x + 1",
              "b.x ? a.x - 1",
              "b.x + a.x ? 0",
              "b.x ? a.x + a.x",
              "b.x + a.x ? -1")) {
        String sql = "SELECT COUNT(*) FROM t a JOIN t b ON " + condition.replace("?", comparison);
        statement.execute("SET \"debug.range_rules\" = true");
        long searched = value(statement, sql);
        statement.execute("SET \"debug.range_rules\" = false");
        assertThat(searched).as(sql).isEqualTo(value(statement, sql.replace(".x", ".wide")));
      }
    }
  }

  private static long value(Statement statement, String sql) throws SQLException {
    try (ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return result.getLong(1);
    }
  }
}
