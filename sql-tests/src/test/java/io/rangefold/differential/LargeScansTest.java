package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scans that are long enough for their filters to be tabulated, masked and reordered. */
class LargeScansTest {
  private static final List<String> SETUP =
      List.of(
          """
          CREATE TABLE t AS
          SELECT i AS id, r % 251 - 100 AS tiny, NULLIF(r % 300, 7) AS holey, r AS wide, r * 99999999977 AS huge,
                 i / 1000 AS rising, CASE WHEN i < 70000 THEN NULL ELSE r % 9 END AS late,
                 DATE '2020-01-01' + CAST(r % 2000 AS INTEGER) AS d, CAST(r % 1100 * 0.01 AS DECIMAL(9, 2)) AS price,
                 NULLIF('s' || CAST(r % 23 AS VARCHAR), 's5') AS s, 'c' || CAST(r % 3 AS VARCHAR) AS c, r % 2 = 0 AS even,
                 CASE WHEN i = 140000 THEN CAST('NaN' AS DOUBLE) ELSE NULLIF(r % 2001 - 1000, 9) * (i % 2 * 2e0 - 1) / 8 END AS x
          FROM (SELECT i, i * i * 7919 % 1000003 AS r FROM generate_series(CAST(1 AS BIGINT), 150001) AS g(i)) AS noise""",
          "CREATE TABLE few AS SELECT id * 37 AS k, NULLIF(id % 40, 3) AS h, s FROM t WHERE id < 60");

  /** Each takes a number from 0 to 250. */
  private static final List<String> CONDITIONS =
      """
      tiny < %d - 100
      tiny BETWEEN -90 AND %d
      tiny <> %d
      tiny IN (-100, 3, 4, %d)
      holey >= %d
      holey = %d
      (holey IS NULL OR holey > %d)
      COALESCE(holey, 0) < %d
      wide < %d * 4000
      wide BETWEEN 1000 AND 2000 * %d
      huge > 99999999977 * 4000 * %d
      huge < -9223372036854775807 + %d
      x >= %d / 2e0
      x <= -%d / 2e0
      x BETWEEN 0e0 AND %d / 8e0
      x = -%d / 8e0
      rising > %d
      id <= 600 * %d
      late <= %d %% 9
      d >= DATE '2020-01-01' + 8 * %d
      EXTRACT(YEAR FROM d) = 2019 + %d %% 8
      price > %d * 0.043
      s = 's' || CAST(%d %% 25 AS VARCHAR)
      s LIKE 's' || CAST(%d %% 3 AS VARCHAR) || '%%'
      c <> 'c' || CAST(%d %% 4 AS VARCHAR)
      even = (%d > 99)
      tiny + %d < holey
      tiny <> 0 AND 1000 / tiny < %d
      wide IN (SELECT wide FROM t WHERE id <= %d)
      huge IN (SELECT huge FROM t WHERE id <= %d)
      holey IN (SELECT h FROM few WHERE h < %d)
      id IN (SELECT k * k / 32 + %d FROM few)
      rising IN (SELECT k - %d FROM few)
      """
          .lines()
          .toList();

  private static Engines engines;

  @BeforeAll
  static void createTables() throws SQLException {
    engines = new Engines(SETUP);
  }

  @AfterAll
  static void dropTables() throws SQLException {
    engines.close();
  }

  @Test
  void filtersKeepTheRowsThatDuckDbKeeps() throws SQLException {
    for (int seed = 0; seed < 200; seed++) {
      Dice dice = new Dice(seed);
      List<String> settings = seed % 20 == 0 ? Engines.randomSettings(dice) : List.of();
      engines.set(settings);
      String where =
          IntStream.rangeClosed(0, dice.below(3))
              .mapToObj(i -> dice.pick(CONDITIONS).formatted(dice.below(251)))
              .collect(Collectors.joining(" AND "));
      String sql = "SELECT COUNT(*), SUM(id * tiny), SUM(holey), MAX(s) FROM t WHERE " + where;
      assertThat(engines.disagreementWithDuckDb(sql)).as("%s %s", sql, settings).isNull();
    }
    assertThat(engines.uncompared()).isEmpty();
  }

  static Stream<String> joinsToFewRows() {
    return """
        SELECT k, n FROM few JOIN (SELECT wide, COUNT(*) AS n FROM t GROUP BY wide) g ON g.wide = k
        SELECT k, n FROM few LEFT JOIN (SELECT id / 2 AS half, SUM(tiny) AS n FROM t GROUP BY id / 2) g ON half = k
        SELECT COUNT(*), SUM(n) FROM few RIGHT JOIN (SELECT wide, COUNT(*) AS n FROM t GROUP BY wide) g ON wide = k
        SELECT COUNT(*), SUM(n) FROM few FULL JOIN (SELECT wide, COUNT(*) AS n FROM t GROUP BY wide) g ON wide = k
        SELECT k FROM few WHERE k NOT IN (SELECT wide FROM t GROUP BY wide HAVING COUNT(*) > 0)
        SELECT k, (SELECT COUNT(*) FROM t WHERE t.holey = few.h AND t.s = few.s) FROM few
        SELECT h, n FROM few JOIN (SELECT holey, COUNT(*) AS n FROM t GROUP BY holey) g ON holey IS NOT DISTINCT FROM h
        SELECT h, n FROM few JOIN (SELECT holey, c, COUNT(*) AS n FROM t GROUP BY ROLLUP (holey, c)) g ON holey = h
        SELECT h, id FROM few JOIN (SELECT holey, id, RANK() OVER (PARTITION BY holey ORDER BY id) AS r FROM t) w ON holey = h AND r = 9
        SELECT k, r FROM few JOIN (SELECT id, RANK() OVER (PARTITION BY c ORDER BY id) AS r FROM t) w ON id = k
        SELECT k, n FROM few JOIN (SELECT b.id, SUM(a.tiny) AS n FROM t a LEFT JOIN t b ON a.wide = b.id GROUP BY b.id) g ON id = k
        SELECT k, n FROM few JOIN (SELECT a.id, COUNT(b.id) AS n FROM t a LEFT JOIN t b ON b.id BETWEEN a.id - 2 AND a.id GROUP BY a.id) g ON id = k
        SELECT k, few.s, COUNT(t.id), SUM(tiny), MIN(t.s) FROM few LEFT JOIN t ON t.holey = few.h GROUP BY k, few.s
        SELECT k, COUNT(*), SUM(1000 / tiny) FROM few JOIN t ON t.tiny = few.k GROUP BY k
        SELECT k, SUM(1000 / tiny) FROM few LEFT JOIN t ON t.tiny = NULLIF(few.h, 0) GROUP BY k
        SELECT k, SUM(1000 / tiny) FROM few LEFT JOIN t ON t.tiny = few.k - 37 AND few.k > 37 GROUP BY k
        SELECT a.c, COUNT(*), SUM(b.tiny), MAX(b.price) FROM t a LEFT JOIN t b ON a.wide = b.holey AND b.even GROUP BY a.c
        SELECT k, COUNT(*), SUM(id) FROM few JOIN t ON t.s = few.s GROUP BY k
        SELECT COUNT(*), SUM(id * k % 7) FROM few JOIN t ON t.s = few.s AND k < 200
        SELECT COUNT(*), SUM(id) FROM t WHERE NOT EXISTS (SELECT 1 FROM few WHERE few.s = t.s AND k < 200)
        SELECT COUNT(*), SUM(id) FROM (SELECT id, s FROM t UNION ALL SELECT id, c FROM t) u WHERE s IN (SELECT s FROM few WHERE k < 99)
        WITH RECURSIVE r(k) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT m + 1 FROM r JOIN (SELECT id, MAX(id) AS m FROM t GROUP BY id) g ON id = k WHERE k < 4) SELECT k FROM r
        """
        .lines();
  }

  @ParameterizedTest
  @MethodSource("joinsToFewRows")
  void thinningOrStreamingALargeSideChangesNoAnswer(String sql) {
    assertThat(engines.disagreementWithDuckDb(sql)).isNull();
    assertThat(engines.uncompared()).isEmpty();
  }
}
