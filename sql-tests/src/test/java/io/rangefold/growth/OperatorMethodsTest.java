package io.rangefold.growth;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs that suit a method get it, and EXPLAIN ANALYZE names it. */
class OperatorMethodsTest {
  private static Connection connection;

  @BeforeAll
  static void createTable() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:?threads=1");
    Answer.of(
            connection,
            """
            CREATE TABLE t AS
            SELECT i AS id, i / 4 AS run, i % 100 AS k, i * 7919 % 70001 * 1000003 AS sparse, 's' || i % 7 AS s
            FROM range(130000) AS r(i)""")
        .orThrow();
  }

  @AfterAll
  static void dropTable() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          predicate table; SELECT COUNT(*) FROM t WHERE k % 7 = 1
          read backwards; SELECT id FROM t ORDER BY id DESC LIMIT 1
          unique key; SELECT SUM(k) FROM t GROUP BY id
          streamed groups; SELECT SUM(k) FROM t GROUP BY run
          array of groups; SELECT SUM(id) FROM t GROUP BY k
          array of groups; SELECT FIRST(id ORDER BY sparse) FROM t GROUP BY k
          hash table; SELECT FIRST(id ORDER BY sparse) FROM t GROUP BY k * 1000000007
          sorted groups; SELECT FIRST(id ORDER BY k) FROM t GROUP BY sparse
          dictionary codes; SELECT SUM(id) FROM t GROUP BY s
          hash table; SELECT SUM(id) FROM t GROUP BY k * 1000000007
          radix partitions; SELECT SUM(id) FROM t GROUP BY sparse
          groupings in turn; SELECT SUM(id) FROM t GROUP BY CUBE (k % 2, k % 3, k % 4, k % 5, s)
          top-N; SELECT id FROM t ORDER BY sparse LIMIT 5
          radix sort; SELECT id FROM t ORDER BY sparse
          unique key; SELECT k FROM t QUALIFY RANK() OVER (PARTITION BY id ORDER BY sparse) = 1
          unique key; SELECT a.k FROM t a JOIN t b ON b.id < a.id QUALIFY ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.k) <= 2
          unique key; SELECT a.k FROM t a JOIN t b ON b.id < a.id QUALIFY b.sparse = MAX(b.sparse) OVER (PARTITION BY a.id) AND a.id < 99
          rank filter; SELECT id FROM t QUALIFY RANK() OVER (PARTITION BY k ORDER BY sparse) = 1
          hashed partition keys; SELECT RANK() OVER (PARTITION BY s || id ORDER BY k) FROM t
          wavelet matrix; SELECT MEDIAN(k) OVER (ORDER BY id ROWS 50 PRECEDING) FROM t
          quickselect in each range; SELECT MEDIAN(k) OVER (ORDER BY id ROWS 2 PRECEDING) FROM t
          each frame visited; SELECT SUM(DISTINCT k) OVER (ORDER BY id ROWS 2 PRECEDING EXCLUDE CURRENT ROW) FROM t
          each frame visited; SELECT MODE(k) OVER (ORDER BY id ROWS 2 PRECEDING) FROM t
          prefix sums; SELECT SUM(k) OVER (ORDER BY id ROWS 50 PRECEDING) FROM t
          table of extremes; SELECT MAX(k) OVER (ORDER BY id ROWS 50 PRECEDING) FROM t
          end of each range; SELECT LAST(s ORDER BY run DESC) OVER (ORDER BY id ROWS 50 PRECEDING) FROM t
          table of ranked rows; SELECT ARG_MAX(s, sparse) OVER (ORDER BY id ROWS k PRECEDING) FROM t
          block table; SELECT VAR_POP(k) OVER (ORDER BY id ROWS 50 PRECEDING) FROM t
          scanned ranges; SELECT VAR_POP(k) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t
          """)
  void methodIsNamed(String method, String sql) throws SQLException {
    assertThat(analyze(sql)).contains(method);
  }

  @Test
  void groupingSetsDoNotStoreAnInputThatIsLargerThanTheirBuffers() throws SQLException {
    assertThat(
            analyze(
                """
                SELECT COUNT(*) FROM range(1000000) AS r(i)
                GROUP BY GROUPING SETS (i % 2, i % 3, i % 4, i % 5, i % 6)""",
                "memory_limit=200MB&threads=1&debug.costs=buffer_bytes=100000"))
        .doesNotContain("groupings in turn");
  }

  private static String analyze(String sql) throws SQLException {
    return analyze(connection, sql);
  }

  private static String analyze(String sql, String settings) throws SQLException {
    try (Connection own = DriverManager.getConnection("jdbc:rangefold:?" + settings)) {
      return analyze(own, sql);
    }
  }

  private static String analyze(Connection on, String sql) throws SQLException {
    return Answer.of(on, "EXPLAIN ANALYZE " + sql).orThrow().rows().toString();
  }
}
