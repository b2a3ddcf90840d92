package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The methods that grouping, top-N and windows take only for tables of some size. */
class LargeAnalyticsTest {
  private static final List<String> SETUP =
      List.of(
          """
          CREATE TABLE t AS
          SELECT i AS id, i / 3 AS sorted, i / 9000 * 100000 AS long_runs, -i / 2 AS falling, x % 97 AS k,
                 CASE WHEN x % 3 > 0 THEN x % 1000 - 500 END AS n,
                 CASE WHEN x % 5 > 0 THEN CAST(x % 4001 - 2000 AS DOUBLE PRECISION) / 8 END AS d,
                 CASE WHEN x % 7 > 0 THEN 'city ' || CAST(x % 300 AS VARCHAR) END AS city,
                 SUBSTRING('abcdefghijklmnopqrst', 1, CAST(x % 19 AS INTEGER))
                   || SUBSTRING(CAST(x AS VARCHAR), 1, CAST(x % 4 AS INTEGER)) AS word,
                 CASE WHEN x % 11 = 0 THEN 'né ' ELSE 'a' END || CAST(x % 20000 AS VARCHAR) AS name,
                 TIMESTAMP '1969-01-01 00:00:00' + x % 99999989 * INTERVAL '1' SECOND AS ts
          FROM (SELECT CAST(i AS BIGINT) AS i, CAST(i AS BIGINT) * i * 48271 % 2147483647 AS x
                FROM generate_series(1, 130000) AS g(i)) s""",
          "CREATE TABLE late AS SELECT id, CASE WHEN id > 129995 THEN k END AS n FROM t",
          "CREATE TABLE few AS SELECT * FROM t WHERE id <= 400");

  private static final List<String> QUERIES =
      """
      SELECT SUM(c * sorted), SUM(s), COUNT(m), COUNT(*) FROM (SELECT sorted, COUNT(*) c, SUM(n) s, MIN(city) m FROM t GROUP BY 1) g
      SELECT SUM(c * sorted), COUNT(*) FROM (SELECT sorted, COUNT(n) c FROM t WHERE k < 9 GROUP BY 1) g
      SELECT long_runs, COUNT(*), SUM(d), MAX(word) FROM t GROUP BY 1
      SELECT COUNT(*), COUNT(*) + 1 FROM t
      SELECT COUNT(DISTINCT blank), COUNT(*) FROM (SELECT SUBSTRING(name, 99) AS blank FROM t ORDER BY falling, id LIMIT 100000) x
      SELECT city, MAX(city), COUNT(city), MIN(word), MAX(word), MIN(d), MAX(n), ARG_MAX(word, id) FROM t GROUP BY 1
      SELECT MIN(d), MAX(d), MIN(n), MAX(n), MIN(word), MAX(name), ARG_MIN(n, id) FROM t
      SELECT few.city, t.city, COUNT(*) FROM few FULL JOIN t ON few.id = t.id * 2 AND t.k > 50 GROUP BY 1, 2
      SELECT city, k % 2, COUNT(DISTINCT name), COUNT(DISTINCT word), SUM(n) FROM t GROUP BY ROLLUP (city, k % 2)
      SELECT CASE WHEN city < 'city 2' THEN 'low' WHEN city > 'city 7' THEN 'high' END, COUNT(*) FROM t GROUP BY 1
      SELECT city, MEDIAN(d), MEDIAN(DISTINCT d) FILTER (WHERE n > 0), FIRST(word ORDER BY falling, id) FROM t GROUP BY 1
      SELECT EXTRACT(YEAR FROM ts), EXTRACT(QUARTER FROM ts), EXTRACT(MONTH FROM ts), EXTRACT(DOW FROM ts), COUNT(*) FROM t GROUP BY 1, 2, 3, 4
      SELECT EXTRACT(DAY FROM ts), EXTRACT(HOUR FROM ts), SUM(EXTRACT(MINUTE FROM ts)) FROM t GROUP BY 1, 2
      SELECT SUM(LENGTH(name)), MAX(RIGHT(name, 3)), MAX(LEFT(word, -2)), MIN(SUBSTRING(word, 3, 4)), SUM(LENGTH(UPPER(name))) FROM t
      SELECT SUM(CASE WHEN n > 0 THEN d WHEN d > 0 THEN n END), COUNT(COALESCE(n, d)), SUM(COALESCE(n + k, 7)) FROM t
      SELECT dayname(ts), monthname(CASE WHEN n > 0 THEN ts END), COUNT(*) FROM t WHERE name NOT IN ('a7', 'né 11', '') GROUP BY 1, 2
      SELECT id FROM t ORDER BY d DESC NULLS LAST, id LIMIT 200
      SELECT id FROM t ORDER BY CASE WHEN id = 7 THEN n END NULLS LAST, id LIMIT 3
      SELECT id FROM late ORDER BY n NULLS LAST, id LIMIT 9
      SELECT id FROM t ORDER BY city DESC NULLS FIRST, name, id LIMIT 9
      SELECT id, k, n, d, city, word FROM t WHERE k > 3 ORDER BY n + COALESCE(d, 0) DESC NULLS LAST, id LIMIT 40
      SELECT id, k, n, d, city, word FROM t WHERE k <> 0 ORDER BY sorted / k DESC, id LIMIT 40
      SELECT id, k, n, d, city, word FROM t ORDER BY city NULLS FIRST, word DESC, id LIMIT 40
      SELECT id FROM t ORDER BY word DESC, id LIMIT 300
      SELECT strftime(ts, '%d %b %Y'), MAX(strftime(ts, '%j %H')), MAX(strftime(ts + k * INTERVAL '4096' DAY, '%Y-%m-%d')) FROM t GROUP BY 1
      SELECT COUNT(*) FILTER (WHERE regexp_matches(name, '7[0-3]+9|55$')), SUM(LENGTH(regexp_replace(word, '(?:e|j)[^g]|[0-9]?$', '', 'g'))), MAX(regexp_extract(name, '\\b[0-9]+|^a1')) FROM t
      SELECT id FROM t ORDER BY id DESC LIMIT 70
      SELECT id FROM t WHERE k = 3 ORDER BY falling, id LIMIT 31
      SELECT id FROM t ORDER BY long_runs DESC, word, id LIMIT 2000
      SELECT SUM(id * c), SUM(s), SUM(m) FROM (SELECT id, COUNT(*) OVER w c, SUM(n) OVER w s, MEDIAN(d) OVER w m FROM t WINDOW w AS (PARTITION BY city, k % 2)) x
      SELECT COUNT(*), SUM(c) FROM (SELECT d, AVG(d) OVER () a, COUNT(DISTINCT k) OVER (PARTITION BY d) c FROM t WHERE k > 9) x WHERE d > a
      SELECT SUM(r * id), SUM(l) FROM (SELECT id, ROW_NUMBER() OVER w r, LAG(n) OVER w l FROM t WINDOW w AS (PARTITION BY city || word, k % 2 ORDER BY id)) x
      SELECT COUNT(*) FROM t WHERE name LIKE '%77%' AND city IN ('city 1', 'city 77', 'city 299')
      SELECT SUM(c), SUM(r) FROM (SELECT COUNT(*) OVER (PARTITION BY k ROWS UNBOUNDED PRECEDING) c, RANK() OVER (PARTITION BY n) r FROM t) x
      SELECT SUM(c), COUNT(*) FROM (SELECT COUNT(*) OVER (PARTITION BY k ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) c FROM t) x
      """
          .lines()
          .toList();

  private static Engines engines;

  @BeforeAll
  static void load() throws SQLException {
    engines = new Engines(SETUP);
  }

  @AfterAll
  static void close() throws SQLException {
    engines.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void answersAreDuckDbs(boolean spill) throws SQLException {
    engines.set(List.of("\"debug.spill\" = " + spill));
    for (String sql : QUERIES) {
      assertThat(engines.disagreementWithDuckDb(sql)).as(sql).isNull();
    }
    assertThat(engines.uncompared()).isEmpty();
  }
}
