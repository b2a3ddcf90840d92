package io.rangefold.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that never finish if a search, a rewrite or a plan grows exponentially. */
class LargePlansTest {
  private Connection connection;

  @BeforeEach
  void createTable() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    Answers.execute(
        "CREATE TABLE t AS SELECT i AS a, 21 - i AS b FROM generate_series(1, 20) AS g(i)",
        connection);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 20, 64, 100})
  void tablesListedOutOfOrderAreJoinedWithoutCrossProducts(int tables) throws SQLException {
    String sql =
        "SELECT COUNT(*) FROM %s WHERE %s"
            .formatted(
                repeat(tables, ", ", i -> "t t" + i * 7 % tables),
                repeat(tables - 1, " AND ", i -> "t%d.a = t%d.b".formatted(i, i + 1)));
    assertThat(
            Answers.of(connection, "EXPLAIN " + sql).stream().filter(l -> l.contains("all_pairs")))
        .isEmpty();
    assertThat(Answers.of(connection, sql)).containsExactly("20");
  }

  @Test
  void longDisjunctionOverTwoTablesYieldsItsJoinKey() throws SQLException {
    String anyOf = repeat(1000, " OR ", i -> "(x.a = y.a AND x.b = %d AND y.b < 6)".formatted(i));
    assertThat(Answers.of(connection, "SELECT COUNT(*) FROM t x, t y WHERE " + anyOf))
        .containsExactly("5");
  }

  @Test
  void nestedNotInIsPlannedOnce() throws SQLException {
    String sql = "SELECT NULLIF(a, 0) FROM t WHERE a = 3";
    for (int level = 0; level < 26; level++) {
      sql = "SELECT NULLIF(a, 0) FROM t WHERE a NOT IN (" + sql + ")";
    }
    assertThat(Answers.of(connection, sql)).containsExactly("3");
  }

  @Test
  void doublingExpressionsAreNotInlinedWithoutBound() throws SQLException {
    String sql = "SELECT a FROM t";
    for (int level = 0; level < 35; level++) {
      sql = "SELECT a + a AS a FROM (" + sql + ")";
    }
    assertThat(Answers.of(connection, "SELECT a FROM (" + sql + ") WHERE a < 40000000000"))
        .containsExactly(Long.toString(1L << 35));
  }

  @Test
  void chainOfSelfJoinedCtesIsPlannedOnce() throws SQLException {
    String chain =
        repeat(
            30,
            ", ",
            i -> "c%d AS (SELECT x.a FROM c%d x JOIN c%d y ON x.a = y.a)".formatted(i + 1, i, i));
    assertThat(
            Answers.of(
                connection, "WITH c0 AS (SELECT a FROM t), " + chain + " SELECT COUNT(*) FROM c30"))
        .containsExactly("20");
  }

  private static String repeat(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }
}
