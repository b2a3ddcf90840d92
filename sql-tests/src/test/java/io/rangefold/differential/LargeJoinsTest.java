package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Joins of tables that are past the sizes at which sorts, hash tables and searches are partitioned,
 * beside DuckDB. The ranges are narrow, so that it can visit the pairs.
 */
class LargeJoinsTest {
  /** The key {@code hot} is 0 in a fifteenth of a's rows and in a few of b's. */
  private static final String TABLE =
      """
      CREATE TABLE %s AS
      SELECT id, k, k + r %% 9 - 1 AS hi, r %% 20011 AS g, k * 1000000007 AS sparse, NULLIF(r %% 101, 7) - 20 AS v,
             k / 8e0 - 5000 AS x, 'k' || CAST(k AS VARCHAR) AS s, CASE WHEN id %% %d = 0 THEN 0 ELSE k END AS hot
      FROM (SELECT i AS id, NULLIF((i * i * %d + i) %% 199999, 5) AS k, i * %<d %% 1000003 AS r
            FROM generate_series(CAST(1 AS BIGINT), %d) AS t(i)) AS noise""";

  private static final List<String> CONDITIONS =
      List.of(
          "a.k = b.k",
          "a.sparse = b.sparse",
          "a.s = b.s AND a.v = b.v",
          "a.s = b.s",
          "'k' || CAST(a.id AS VARCHAR) = b.s",
          "a.id / 8e0 = b.x",
          "NULLIF(a.id, 9) IS NOT DISTINCT FROM b.k",
          "a.id * 1000000007 = b.sparse",
          "a.id = b.k",
          "a.hot = b.hot",
          "b.k BETWEEN a.k AND a.hi",
          "a.id BETWEEN b.k AND b.hi",
          "b.x > a.x - 0.25 AND b.x <= a.x + 0.125",
          "a.g = b.g AND b.sparse < a.sparse",
          "a.v = b.v AND b.k BETWEEN a.k - 200 AND a.k",
          "a.k <= b.hi AND b.k <= a.hi");

  private static final List<String> USES =
      List.of(
          "SELECT COUNT(*), SUM(n * id), SUM(total * id), SUM(top * id) FROM (SELECT a.id, COUNT(b.id) AS n,"
              + " SUM(b.v) AS total, MAX(b.k) AS top FROM a LEFT JOIN b ON %s GROUP BY a.id) AS q",
          "SELECT COUNT(*), COUNT(a.s), SUM(a.id * b.id %% 1009), MAX(a.s || b.s) FROM a FULL JOIN b ON %s");

  private static Engines engines;

  @BeforeAll
  static void createTables() throws SQLException {
    engines =
        new Engines(
            List.of(
                TABLE.formatted("a", 15, 7919, 72_000),
                TABLE.formatted("b", 9000, 48271, 140_000)));
  }

  @AfterAll
  static void dropTables() throws SQLException {
    engines.close();
  }

  /** The last has filters that seem to leave few rows and leave all, so the sides change places. */
  static Stream<String> queries() {
    return Stream.concat(
        CONDITIONS.stream().flatMap(on -> USES.stream().map(use -> use.formatted(on))),
        """
        SELECT SUM(id) FROM b WHERE NOT EXISTS (SELECT 1 FROM a WHERE a.sparse = b.sparse)
        SELECT SUM(id) FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.g = a.g AND b.k > a.k + 150000)
        SELECT SUM(a.v * b.id), SUM(a.x + b.x), MAX(a.s || b.s), SUM(a.w + b.id), SUM(a.hot - b.g), COUNT(a.z) FROM b LEFT JOIN (SELECT *, CAST(sparse AS DECIMAL(30, 6)) * v AS w, id - id AS z FROM a) a ON a.id = b.k
        SELECT SUM(a.v * b.id), SUM(a.g + b.g), SUM(a.id % 2 + b.k), SUM(a.hot - b.g) FROM b JOIN a ON 80000 - a.id = b.k
        SELECT COUNT(*), SUM(id) FROM b WHERE k IN (SELECT id / 3 FROM a WHERE id < 30000)
        SELECT a.v % 3, b.v % 2, COUNT(*), SUM(a.v * b.v), MIN(b.x), MAX(a.x) FROM a LEFT JOIN b ON b.k BETWEEN a.k AND a.k + 200 GROUP BY ALL
        SELECT a.g % 3, b.v % 2, SUM(b.v), SUM(b.v) FILTER (WHERE b.k > a.k) FROM a JOIN b ON a.v = b.v AND b.k BETWEEN a.k - 2000 AND a.k + 2000 GROUP BY ALL
        SELECT a.id, SUM(b.x - a.x), COUNT(b.id) FROM (SELECT * FROM a ORDER BY id LIMIT 3) a LEFT JOIN b ON b.x - a.x > 900 GROUP BY a.id
        SELECT a.id, SUM(b.v), MAX(b.x) FROM (SELECT * FROM a ORDER BY id LIMIT 4) a LEFT JOIN b ON b.v = a.v AND b.x > a.x AND b.g < a.g GROUP BY a.id
        SELECT COUNT(*), SUM(b.v) FROM a JOIN b ON a.k = b.id AND a.g < b.g AND a.v + b.v > 9
        SELECT a.id / 2, COUNT(DISTINCT b.v) FROM a JOIN b ON b.k BETWEEN a.k - 50 AND a.k GROUP BY 1
        SELECT b.id / 2, COUNT(DISTINCT a.v) FROM a JOIN b ON b.k BETWEEN a.k - 5 AND a.k GROUP BY 1
        SELECT MAX(a.id * b.v * b.g * b.k) FROM a JOIN b ON b.id BETWEEN a.id * 3 / 2 AND CASE WHEN a.id < 70000 THEN a.id * 3 / 2 + 20 ELSE 0 END
        SELECT COUNT(*), SUM(a.id * b.k) FROM a ASOF JOIN b ON a.k >= b.k
        SELECT COUNT(*), SUM(a.id * b.k) FROM a ASOF LEFT JOIN b ON a.v = b.v AND a.k < b.k
        SELECT SUM(a.id * b.id % 1009) FROM (SELECT * FROM a WHERE id < 9000) a JOIN (SELECT * FROM b WHERE id % 1 = 0 AND id * 0 = 0 AND id / id = 1) b ON a.g = b.g
        """
            .lines());
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesDuckDbsAnswer(String sql) {
    assertThat(engines.disagreementWithDuckDb(sql)).isNull();
    assertThat(engines.uncompared()).noneMatch(failure -> failure.startsWith(sql));
  }

  /**
   * DuckDB is given a few left rows, whose pairs it can visit. Here a filter waits for the join.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.k < a.k ORDER BY b.g, b.id",
        "a.id BETWEEN b.k AND b.k + b.g ORDER BY b.s DESC, b.id",
        "b.k > a.k AND b.g < a.g / 50 ORDER BY b.k, b.id",
        "b.v = a.v AND b.id <> a.id ORDER BY ABS(b.x - a.x), b.id",
        "b.v <= a.v ORDER BY b.v DESC, b.sparse, b.id"
      })
  void findsTheFirstMatchesThatDuckDbDoes(String rest) {
    String first =
        "SELECT a.id, t.id AS other FROM %s a, LATERAL (SELECT b.id FROM b WHERE "
            + rest
            + " LIMIT 3) t";
    String ours = "SELECT * FROM (" + first.formatted("a") + " LIMIT 1000000) WHERE id % 3001 = 0";
    String theirs = first.formatted("(SELECT * FROM a WHERE id % 3001 = 0)");
    assertThat(engines.disagreementWithDuckDb(ours, theirs)).isNull();
    assertThat(engines.uncompared()).noneMatch(failure -> failure.startsWith(theirs));
  }
}
