package io.rangefold.growth;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Shows by counting, not timing, that no spelling of a range aggregate visits its pairs: ten times
 * the rows make a hundred times the pairs, and touch at most 25 times the elements.
 */
class TouchedElementsTest {
  private static final int ROWS = 150;
  private static final Pattern TOUCHED = Pattern.compile("touched=(\\d+)");

  private static Connection small;
  private static Connection large;

  @BeforeAll
  static void createTables() throws SQLException {
    small = database(ROWS);
    large = database(10 * ROWS);
  }

  @AfterAll
  static void dropTables() throws SQLException {
    small.close();
    large.close();
  }

  static Stream<String> joinConditions() {
    return """
        b.k > a.k
        b.k BETWEEN a.lo AND a.hi
        a.k BETWEEN b.lo AND b.hi
        b.g = a.g AND b.ts BETWEEN a.ts - INTERVAL '30' DAY AND a.ts
        b.g IS NOT DISTINCT FROM a.g AND b.k < a.k
        a.k - b.y < 5
        a.k + b.y > 90000
        ABS(a.k - b.k) <= 20000
        ABS(a.k - b.k) > 20000
        a.x - b.x < 0.5
        ABS(a.x - b.x) <= 2000.5
        a.ts - b.ts < INTERVAL '10' DAY
        b.ts + INTERVAL '1' MONTH <= a.ts
        -a.k < b.y - 70000
        b.k >= a.lo + 0.5 AND b.k <= a.hi - 0.25
        b.lo <= a.k AND (b.until > a.k OR b.until IS NULL)
        b.lo <= a.k AND COALESCE(b.until, 999999) > a.k
        (a.g, a.id) > (b.g, b.id)
        a.k > b.k OR (a.k = b.k AND a.id > b.id)
        b.s < a.s
        a.k <> b.k
        b.k BETWEEN a.lo AND a.hi AND a.id <> b.id
        a.lo <= b.hi AND b.lo <= a.hi
        a.lo < b.y AND b.lo < a.y
        b.k > a.k AND b.y <= a.y
        b.k BETWEEN a.k - 30000 AND a.k + 30000 AND b.y BETWEEN a.y - 30000 AND a.y + 30000
        b.k > a.k AND b.v > 0 AND 100 / b.v > 1
        b.k NOT BETWEEN a.lo AND a.hi
        NOT (a.hi < b.lo OR a.lo > b.hi)
        GREATEST(a.lo, b.lo) < LEAST(a.hi, b.hi)
        a.until IS DISTINCT FROM b.until
        b.lo <= a.k AND a.k < COALESCE(b.until, a.k + 1)
        b.lo <= a.k AND (a.k < b.until) IS NOT FALSE
        CASE WHEN b.until IS NULL THEN TRUE ELSE a.k < b.until END
        a.d - b.d = 1
        ABS(CAST(a.x AS DECIMAL(30, 4)) - CAST(b.x AS DECIMAL(30, 4))) < 2000.5
        date_diff('day', b.ts, a.ts) BETWEEN 0 AND 30
        ABS(date_diff('minute', b.ts, a.ts)) <= 30000
        EXTRACT(EPOCH FROM a.ts - b.ts) BETWEEN 0 AND 2000000
        ABS(EXTRACT(EPOCH FROM a.ts - b.ts)) / 3600 < 500
        b.d BETWEEN a.ts - INTERVAL '30' DAY AND a.ts
        b.d > a.d - INTERVAL '30' DAY AND b.d <= a.d AND b.id <> a.id
        a.lo <= b.hi AND b.lo <= a.hi AND a.id <> b.id
        a.lo <= b.hi AND b.lo <= a.hi AND a.g <> b.g AND a.until IS DISTINCT FROM b.until
        a.lo <= b.hi AND b.lo <= a.hi AND a.id < b.id
        a.lo < b.hi AND b.lo < a.hi AND b.hi < a.hi
        b.k BETWEEN a.lo AND a.hi AND a.y BETWEEN b.y - 30000 AND b.y + 30000
        b.g = a.g AND LEAST(a.hi, b.hi) - GREATEST(a.lo, b.lo) > 0
        LEAST(a.until, b.until) - GREATEST(a.lo, b.lo) >= 5000
        LEAST(a.x + 5000, b.x + 3000) - GREATEST(a.x, b.x) > 0
        b.lo BETWEEN a.lo AND a.until OR b.until BETWEEN a.lo AND a.until OR a.lo BETWEEN b.lo AND b.until
        (a.lo, a.y + a.v * 500) OVERLAPS (b.lo, b.hi)
        """
        .lines();
  }

  static Stream<String> conditions() {
    return joinConditions()
        .map(
            condition ->
                "SELECT a.id, COUNT(*), SUM(b.v), MAX(b.v) FROM a JOIN b ON "
                    + condition
                    + " GROUP BY a.id");
  }

  static Stream<String> aggregates() {
    return """
        SUM(b.v) FILTER (WHERE b.k > a.hi - 9000), SUM(b.v) FILTER (WHERE b.k > a.hi - 3000)
        SUM(CASE WHEN b.k > a.hi - 9000 THEN b.v ELSE 0 END), MAX(CASE WHEN b.y < a.y THEN 1 ELSE 0 END)
        SUM(a.v * b.v), SUM(a.v - b.v), AVG(a.v * (b.v + a.g))
        SUM(a.x * b.x), SUM(a.x - b.x)
        SUM(a.v), MIN(a.s), VAR_POP(a.v)
        REGR_SXX(b.v, b.x), REGR_SYY(b.v, b.x), REGR_SXY(b.v, b.x), REGR_AVGX(b.v, b.x), REGR_AVGY(a.v, a.x)
        MIN(b.ts - a.ts), AVG(date_diff('day', b.ts, a.ts))
        SUM(b.v * CASE WHEN b.k > a.hi - 9000 THEN 1 ELSE 0 END), SUM(COALESCE(a.until * b.v, 0))
        COUNT(DISTINCT b.v)
        VAR_SAMP(b.x), STDDEV_POP(b.v), BOOL_AND(b.v > 0), BOOL_OR(b.v > 0), PRODUCT(b.v % 2)
        ARG_MIN(b.s, b.id), ARG_MAX(b.id, b.x), MIN(b.s), MAX(b.s)
        FIRST(b.s ORDER BY b.k), LAST(b.v ORDER BY b.y DESC, b.id), ANY_VALUE(b.until ORDER BY b.s), ARG_MAX(b.s, (b.d, b.x))
        FIRST(b.v - a.v ORDER BY a.g, a.ts - b.ts, b.id), ARG_MIN(b.x / a.id, b.y - a.y), SUM(b.v ORDER BY b.y)
        ARG_MIN(b.v, ABS(a.k - b.k)), FIRST(b.s ORDER BY ABS(a.y - b.y), b.id)
        SUM(120 % (b.k - 99999))
        MEDIAN(b.x), PERCENTILE_DISC(0.9) WITHIN GROUP (ORDER BY b.s DESC), MEDIAN(b.v) FILTER (WHERE b.g = 1)
        MAX(b.v, 3), MIN(b.s, 2), MAX_BY(b.s, b.k, 3), MIN_BY(b.until, (b.d, b.id), 2) FILTER (WHERE b.g = 1)
        MAX_BY(a.ts - b.ts, b.ts, 3), MIN_BY(b.s, a.k - b.k, 2), MAX(b.x - a.x, 4), MAX(a.v, 2)
        QUANTILE_CONT(b.x, [0.25, 0.5, 0.75]), QUANTILE_DISC(a.ts - b.ts, [0.1, 0.9]), APPROX_QUANTILE(b.v, 0.5)
        SKEWNESS(b.x), KURTOSIS(b.v), KURTOSIS_POP(b.x - a.x)
        MEDIAN(b.ts - a.ts), MEDIAN((a.y - b.y) / 7), QUANTILE_CONT(a.x - b.x, 0.9), MEDIAN(EXTRACT(EPOCH FROM a.ts - b.ts) / 60)
        """
        .lines()
        .flatMap(
            calls ->
                Stream.of("b.k BETWEEN a.lo AND a.hi", "a.k BETWEEN b.lo AND b.hi")
                    .filter(condition -> !calls.contains("CASE") || condition.startsWith("b."))
                    .map(
                        condition ->
                            "SELECT a.id, "
                                + calls
                                + " FROM a JOIN b ON "
                                + condition
                                + " GROUP BY a.id"));
  }

  static Stream<String> arguments() {
    return """
        SUM(LEAST(a.hi, b.hi) - GREATEST(a.lo, b.lo)), MAX(LEAST(a.hi, b.hi) - GREATEST(a.lo, b.lo)) | a.lo < b.hi AND b.lo < a.hi
        SUM(b.x * GREATEST(0, LEAST(a.until, b.until) - GREATEST(a.lo, b.lo))) | b.g = a.g
        AVG(date_diff('hour', GREATEST(a.ts, b.ts), LEAST(a.ts + INTERVAL '9' DAY, b.ts + INTERVAL '20' DAY))) | b.g = a.g
        SUM(LEAST(a.ts + INTERVAL '9' DAY, b.ts + INTERVAL '20' DAY) - GREATEST(a.ts, b.ts)) | b.g = a.g
        SUM(b.x * EXTRACT(EPOCH FROM LEAST(a.ts + INTERVAL '9' DAY, b.ts) - GREATEST(a.ts, b.ts - INTERVAL '20' DAY)) / 60) | b.g = a.g
        SUM(ABS(a.k - b.k)), MIN(ABS(a.k - b.k)), MIN(ABS(a.x - b.x)), AVG(GREATEST(b.x - a.x, 0)) | b.k BETWEEN a.lo AND a.hi
        AVG(a.ts - b.ts), AVG(EXTRACT(EPOCH FROM a.ts - b.ts)), MIN(ABS(a.ts - b.ts)), SUM(date_diff('week', b.d, a.d)) | b.ts < a.ts
        SUM(date_diff('hour', b.ts::TIMESTAMPTZ, a.ts::TIMESTAMPTZ)) | date_diff('minute', b.ts::TIMESTAMPTZ, a.ts::TIMESTAMPTZ) BETWEEN 0 AND 30000
        MIN(GREATEST(a.lo - b.hi, b.lo - a.hi, 0)), MIN(LEAST(ABS(a.k - b.lo), ABS(a.k - b.hi))), SUM(POWER(0.99, a.d - b.d)) | b.g = a.g
        AVG(timestampdiff(MINUTE, b.ts, a.ts)) | EXTRACT(DAY FROM a.ts - b.ts) BETWEEN 0 AND 30
        REGR_SLOPE(b.x, EXTRACT(EPOCH FROM b.ts - a.ts)), STDDEV((b.x - a.x) / (a.x + 1)), AVG(POWER(b.x - a.x, 2)) | b.k BETWEEN a.lo AND a.hi
        AVG(a.v * (b.x - a.x) / (a.x + 1)), MAX(a.v * (b.x - a.x) / (a.x + 1)), SUM((a.x - b.x) / (b.x + 1)) | a.k BETWEEN b.lo AND b.hi
        SUM(b.x * EXP(-EXTRACT(EPOCH FROM a.ts - b.ts) / 1800.0)), AVG(a.v * POWER(0.5, date_diff('day', b.d, a.d) / 7.0)) | b.ts <= a.ts
        SUM(b.v * EXP(-LN(2) * ABS(a.k - b.k) / 500)) / SUM(EXP(-ABS(a.k - b.k) / 500e0)), SUM(EXP(-0.1 * (a.x - b.x))) | a.k BETWEEN b.lo AND b.hi
        """
        .lines()
        .map(line -> line.replace(" | ", " FROM a JOIN b ON "))
        .map(line -> "SELECT a.id, " + line + " GROUP BY a.id");
  }

  static Stream<String> shapes() {
    return """
        SELECT id, (SELECT COUNT(*) FROM b WHERE b.k < a.k), (SELECT SUM(v) FROM b WHERE b.k < a.k) FROM a
        SELECT id, n FROM a, LATERAL (SELECT MAX(v) AS n FROM b WHERE b.k BETWEEN a.lo AND a.hi) l
        SELECT a.id, SUM(b.v) FROM a, b WHERE b.k < a.k GROUP BY a.id
        SELECT a.id, SUM(b.v) FROM a CROSS JOIN b WHERE b.k < a.k GROUP BY a.id
        SELECT p.id, SUM(q.v) FROM a p JOIN a q ON q.k < p.k GROUP BY p.id
        SELECT id, SUM(w) FROM pairs GROUP BY id
        WITH p AS (SELECT a.id, b.v FROM a JOIN b ON b.k < a.k) SELECT id, SUM(v) FROM p GROUP BY id
        SELECT a.id, COUNT(b.id) FROM a LEFT JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.id
        SELECT a.id, COUNT(*) FROM a RIGHT JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.id
        SELECT a.id, COUNT(*) FROM a FULL JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.id
        SELECT a.g, b.g, SUM(a.v * b.v) FROM a JOIN b ON b.k < a.k GROUP BY a.g, b.g
        SELECT a.g, SUM(b.v), COUNT(DISTINCT b.v) FROM a JOIN b ON b.k < a.k GROUP BY a.g
        SELECT COUNT(*), SUM(b.v) FROM a JOIN b ON b.k < a.k
        SELECT a.id, MEDIAN(b.v) FROM a JOIN b ON a.lo <= b.hi AND b.lo <= a.hi GROUP BY a.id
        SELECT a.id, MAX_BY(b.s, b.x, 3), QUANTILE_DISC(b.v, [0.1, 0.9]) FROM a LEFT JOIN b ON a.lo <= b.hi AND b.lo <= a.hi GROUP BY a.id
        SELECT a.g, MIN(b.v, 5), MAX_BY(b.until, b.k, 2) FROM a LEFT JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.g
        SELECT id, (SELECT MAX_BY(v, k, 3) FROM b WHERE b.k < a.k) FROM a
        SELECT a.id, MEDIAN(b.v) FROM a FULL JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.id
        SELECT a.id, MEDIAN(b.v) FROM a JOIN b ON b.k > a.k AND b.y <= a.y GROUP BY a.id
        SELECT a.g, MEDIAN(b.v), MEDIAN(a.x) FROM a JOIN b ON b.k NOT BETWEEN a.lo AND a.hi GROUP BY a.g
        SELECT a.g, b.g, MEDIAN(b.v) FILTER (WHERE b.k > a.lo) FROM a JOIN b ON b.k < a.hi GROUP BY a.g, b.g
        SELECT id, (SELECT QUANTILE_CONT(v, 0.9) FROM b WHERE b.k < a.k), (SELECT MEDIAN(a.k - b.k) FROM b WHERE b.y < a.y) FROM a
        SELECT a.id, SUM(b.v) FROM a JOIN b ON a.g = b.g GROUP BY a.id
        SELECT x.name, SUM(b.v * y.rate) FROM a JOIN b ON b.k < a.k JOIN rates x ON x.g = a.g JOIN rates y ON y.g = b.g GROUP BY x.name
        SELECT r.name, SUM(b.v) FROM rates r JOIN a ON a.g = r.g JOIN b ON b.k < a.k GROUP BY r.name
        SELECT r.name, SUM(b.v) FROM b, rates r, a WHERE b.k < a.k AND a.g = r.g GROUP BY r.name
        SELECT a.id, SUM(b.v * r.rate) FROM a LEFT JOIN b ON b.k < a.k LEFT JOIN rates r ON b.g = r.g GROUP BY a.id
        SELECT l.* FROM a LEFT JOIN LATERAL (SELECT COUNT(*), SUM(v), AVG(x), MAX(ts) FROM b WHERE b.g = a.g AND b.k < a.k) l ON TRUE
        SELECT a.id FROM a JOIN b ON b.k < a.k GROUP BY a.id HAVING COUNT(*) > 5 AND SUM(b.v) > 0
        SELECT DISTINCT a.id FROM a JOIN b ON b.k < a.k
        SELECT a.id, SUM(a.x * b.x) FROM a JOIN (SELECT k, IF(id % 10 = 0, 'NaN'::DOUBLE, x) AS x FROM b) b ON b.k < a.k GROUP BY a.id
        SELECT a.id, SUM(a.x * b.x) FROM a LEFT JOIN (SELECT k, IF(id = 7, 1e300, x) AS x FROM b) b ON b.k < a.k GROUP BY a.id
        SELECT a.id, SUM(a.x * b.x), COUNT(DISTINCT b.v) FROM a LEFT JOIN (SELECT k, v, IF(id = 7, 1e300, x) AS x FROM b) b ON b.k < a.k GROUP BY a.id
        SELECT a.id, MEDIAN(b.x - a.x), COUNT(*) FROM (SELECT id, k, IF(id = 7, 'Infinity'::DOUBLE, x) AS x FROM a) a JOIN b ON b.k < a.k GROUP BY a.id
        SELECT a.id, COUNT(*) FROM a JOIN (SELECT IF(v = 0, 999999, k) AS k, v FROM b) b ON b.k < a.k AND 100 / b.v < 9 GROUP BY a.id
        SELECT a.g, SUM(b.v) FROM a JOIN b ON a.id / 9999 = b.id / 9999 GROUP BY a.g
        SELECT id, SUM(w) FROM (FROM pairs UNION ALL SELECT b.id, a.v FROM a JOIN b ON b.y < a.y) GROUP BY id
        WITH p AS (FROM pairs) SELECT id, SUM(w) FROM p GROUP BY id UNION ALL SELECT 0, MAX(w) FROM p
        SELECT a.g, b.g, GROUPING(b.g), AVG(b.v) FROM a JOIN b ON b.k < a.k GROUP BY ROLLUP (a.g, b.g)
        SELECT a.id, COUNT(*) FROM a LEFT JOIN b ON b.k < a.k WHERE b.v > 0 OR b.v IS NULL GROUP BY a.id
        SELECT a.id, SUM(b.v) FROM a LEFT JOIN b ON b.g = a.g WHERE b.k < a.k OR b.k IS NULL GROUP BY a.id
        SELECT a.id, SUM(CASE WHEN b.d > a.d - 1 THEN b.v ELSE 0 END), SUM(CASE WHEN b.d > a.d - INTERVAL '7' DAY THEN b.v ELSE 0 END), SUM(b.v) FROM a LEFT JOIN b ON b.d > a.d - 30 AND b.d <= a.d GROUP BY a.id
        """
        .lines();
  }

  static Stream<String> distinctValues() {
    Stream<String> eachRow =
        """
        b.k BETWEEN a.lo AND a.hi
        a.k BETWEEN b.lo AND b.hi
        b.k NOT BETWEEN a.lo AND a.hi
        a.k <> b.k
        b.lo <= a.k AND (b.until > a.k OR b.until IS NULL)
        b.lo <= a.k AND a.k < COALESCE(b.until, a.k + 1)
        a.lo <= b.hi AND b.lo <= a.hi AND a.id <> b.id
        (a.lo <= b.until OR b.until IS NULL) AND (b.lo <= a.until OR a.until IS NULL)
        b.k BETWEEN a.k - 30000 AND a.k AND b.y > a.y
        b.k BETWEEN a.k - 30000 AND a.k AND b.g <> a.g
        b.k BETWEEN a.k - 30000 AND a.k - 20000 OR b.k BETWEEN a.k - 10000 AND a.k
        """
            .lines()
            .map(
                "SELECT a.id, COUNT(DISTINCT b.s), AVG(DISTINCT b.x) FROM a JOIN b ON %s GROUP BY a.id"
                    ::formatted);
    Stream<String> others =
        """
        SELECT a.id, VAR_POP(DISTINCT b.y), COUNT(DISTINCT b.s) FILTER (WHERE b.k > a.hi - 9000) FROM a LEFT JOIN b ON b.k BETWEEN a.lo AND a.hi GROUP BY a.id
        SELECT a.id, COUNT(DISTINCT b.id / 40), SUM(DISTINCT b.id / 40) FROM a JOIN b ON a.lo <= b.hi AND b.lo <= a.hi AND a.id / 40 <> b.id / 40 GROUP BY a.id
        SELECT a.d, COUNT(DISTINCT b.s) FROM a JOIN b ON a.k BETWEEN b.lo AND b.hi GROUP BY a.d
        SELECT a.g, SUM(DISTINCT b.y) FROM a JOIN b ON a.lo <= b.hi AND b.lo <= a.hi GROUP BY a.g
        SELECT a.id / 2, COUNT(DISTINCT b.v % 20) FROM a JOIN b ON a.lo <= b.hi AND b.lo <= a.hi GROUP BY a.id / 2
        SELECT a.g, COUNT(DISTINCT a.s), COUNT(DISTINCT b.s) FROM a LEFT JOIN b ON b.k < a.k GROUP BY a.g
        """
            .lines();
    return Stream.concat(eachRow, others);
  }

  @ParameterizedTest
  @MethodSource({"conditions", "aggregates", "arguments", "shapes", "distinctValues"})
  void workGrowsWithTheRowsAndNotWithThePairs(String sql) throws SQLException {
    assertThat(growth(sql, true)).isLessThanOrEqualTo(25);
    assertThat(growth(sql, false)).isBetween(60.0, 140.0);
  }

  static Stream<String> conditionsForDeepTrees() {
    return """
        b.k BETWEEN a.lo AND a.hi AND a.v <> b.v
        b.k > a.k AND b.y <= a.y AND b.v < a.v
        b.k BETWEEN a.lo AND a.hi AND a.k BETWEEN b.lo AND b.hi
        LEAST(a.hi, b.hi) - GREATEST(a.lo, b.lo) < 5000
        """
        .lines();
  }

  /** The small tables have so few pairs that these joins would test them. */
  @ParameterizedTest
  @MethodSource("conditionsForDeepTrees")
  void workInDeepTreesGrowsWithTheRows(String condition) throws SQLException {
    String sql = "SELECT a.id, SUM(b.v), MAX(b.v) FROM a JOIN b ON " + condition + " GROUP BY a.id";
    try (Connection larger = database(100 * ROWS)) {
      assertThat(touched(larger, sql, true)).isLessThan(25 * touched(large, sql, true));
    }
  }

  /** It is measured on the larger tables, as the deep trees are. */
  @Test
  void listingTheFirstValuesInATreeTakesWorkThatGrowsWithTheRows() throws SQLException {
    String sql = "SELECT a.id, MIN(b.v, 5) FROM a JOIN b ON b.k > a.k AND b.y <= a.y GROUP BY a.id";
    try (Connection larger = database(100 * ROWS)) {
      assertThat(touched(larger, sql, true)).isLessThan(25 * touched(large, sql, true));
    }
  }

  /** A fold shares a few sorts among its alternatives, for which this allows a tenth. */
  @ParameterizedTest
  @MethodSource({"joinConditions", "conditionsForDeepTrees"})
  void askingForAnyMatchTakesNoMoreWorkThanCountingThem(String condition) throws SQLException {
    String exists = "SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE %s)";
    String count = "SELECT a.id, COUNT(b.id) FROM a LEFT JOIN b ON %s GROUP BY a.id";
    assertThat(touched(large, exists.formatted(condition), true))
        .isLessThanOrEqualTo(touched(large, count.formatted(condition), true) * 11 / 10);
  }

  static Stream<String> firstMatches() {
    return """
        SELECT a.id, b.v FROM a JOIN b ON b.k < a.k QUALIFY ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.k DESC) = 1
        SELECT a.id, b.v FROM a JOIN b ON b.k < a.k JOIN rates r ON r.g = a.g QUALIFY RANK() OVER (PARTITION BY b.s ORDER BY a.x) BETWEEN 2 AND 3
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.k < a.k WHERE b.v > 0 OR b.v IS NULL QUALIFY DENSE_RANK() OVER (PARTITION BY a.id ORDER BY b.y) = 1
        SELECT a.id, b.v FROM a JOIN b ON b.k < a.k QUALIFY ROW_NUMBER() OVER (PARTITION BY a.id, b.g ORDER BY b.k DESC) = 1
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.k BETWEEN a.lo AND a.hi QUALIFY RANK() OVER (PARTITION BY a.id, b.g ORDER BY b.y) <= 2
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.g = a.g AND ABS(b.k - a.k) = (SELECT MIN(ABS(x.k - a.k)) FROM b x WHERE x.g = a.g)
        SELECT DISTINCT ON (id) id, w FROM pairs ORDER BY id, w
        SELECT a.id, l.v FROM a, LATERAL (SELECT v FROM b WHERE b.k < a.k ORDER BY k DESC LIMIT 3) l
        SELECT a.id, l.v FROM a LEFT JOIN LATERAL (SELECT v FROM b WHERE b.k < a.k ORDER BY y LIMIT 2 OFFSET 1) l ON TRUE
        SELECT a.id, l.v FROM a, LATERAL (SELECT v FROM b WHERE b.k < a.k ORDER BY y FETCH FIRST 2 ROWS WITH TIES) l
        SELECT (SELECT p.v + q.v FROM (SELECT v FROM b WHERE b.k < a.k ORDER BY k DESC LIMIT 1) p, (SELECT v FROM b WHERE b.k > a.k ORDER BY k LIMIT 1) q) FROM a
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.g = a.g AND b.k = (SELECT MAX(k) FROM b x WHERE x.g = b.g AND x.k < a.k)
        SELECT a.id, b.v FROM a JOIN b ON b.g = a.g WHERE b.k = (SELECT MAX(k) FROM b x WHERE x.g = b.g AND x.k < a.k AND x.v > 0) AND b.v <> 9
        SELECT a.id, b.v FROM a JOIN b ON b.g = a.g AND b.id = (SELECT id FROM b x WHERE x.g = a.g AND x.k < a.k ORDER BY k DESC LIMIT 1)
        WITH p AS (SELECT a.id, b.k, b.v FROM a JOIN b ON b.k < a.k) SELECT * FROM p JOIN (SELECT id, MAX(k) AS k FROM p GROUP BY id) n USING (id, k)
        SELECT a.id, b.v FROM a JOIN b ON b.k < a.k QUALIFY b.y = MIN(b.y) OVER (PARTITION BY a.id)
        SELECT a.id, b.v FROM a JOIN b ON b.g = a.g AND b.k < a.k WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.g = b.g AND x.k < a.k AND x.k > b.k)
        SELECT a.id, b.v FROM a JOIN b ON b.k < a.k WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k < a.k AND x.y > b.y)
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.k < a.k WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k < a.k AND (x.k, x.id) > (b.k, b.id))
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.k < a.k LEFT JOIN b x ON x.k < a.k AND x.k > b.k WHERE x.id IS NULL
        WITH p AS (SELECT a.id, b.k, b.v FROM a JOIN b ON b.k < a.k) SELECT * FROM (SELECT id, MAX(k) AS k, COUNT(*) FROM p GROUP BY id) n LEFT JOIN p USING (id, k)
        WITH p AS (SELECT a.id, b.k, b.v FROM a JOIN b ON b.k < a.k) SELECT * FROM p WHERE NOT EXISTS (SELECT 1 FROM p x WHERE x.id = p.id AND x.k > p.k)
        SELECT a.id, b.v FROM a CROSS JOIN rates r JOIN b ON b.g = a.g AND b.k < a.k + r.rate QUALIFY ROW_NUMBER() OVER (PARTITION BY a.id, r.g ORDER BY b.k DESC) = 1
        SELECT id, w FROM (SELECT a.id, b.v * 2 AS w, b.v % 3 AS g FROM a JOIN b ON b.k < a.k) p JOIN rates r ON r.g = p.g QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY w) = 1
        SELECT DISTINCT ON (id) * FROM (FROM pairs UNION ALL SELECT a.id, b.y FROM a JOIN b ON b.k > a.k) u ORDER BY id, w
        SELECT a.id, l.v FROM a, LATERAL (SELECT v FROM b WHERE b.g = a.g AND b.k IN (SELECT MAX(k) FROM b x WHERE x.g = b.g AND x.k < a.k)) l
        SELECT a.id, b.v FROM a LEFT JOIN b ON b.k BETWEEN a.k - 30000 AND a.k WHERE NOT EXISTS (SELECT 1 FROM b x WHERE x.k <= a.k AND x.k > b.k)
        SELECT a.id, b.v FROM a ASOF FULL JOIN b ON b.k < a.k AND b.v > 0 AND a.k - b.k < 30000
        """
        .lines();
  }

  /** Each method of the top-k join, also where most keys tie, as conditions and orders. */
  static Stream<String> orders() {
    return """
        b.k < a.k ORDER BY b.k
        b.g <= a.g ORDER BY b.g DESC, b.y
        b.g <= a.g ORDER BY a.g - b.g
        b.k > a.k AND b.y > a.y ORDER BY b.k
        b.g / 3 >= a.g / 3 AND b.y > a.y ORDER BY b.g / 3
        b.k < a.k AND b.y BETWEEN a.lo AND a.hi ORDER BY b.k DESC
        b.k BETWEEN a.lo AND a.hi ORDER BY b.s DESC, b.id
        a.k BETWEEN b.lo AND b.hi ORDER BY b.v
        a.lo <= b.hi AND b.lo <= a.hi ORDER BY b.until
        b.k < a.k OR b.y < a.y ORDER BY b.x
        b.k < a.k AND b.g <> a.g ORDER BY b.g, b.k
        b.k < a.k AND (a.v + b.v) % 3 = 0 ORDER BY b.y
        b.k < a.k AND 100 / (b.v + 21) > 50 ORDER BY b.k
        b.id <> a.id ORDER BY ABS(b.ts - a.ts)
        b.g = a.g ORDER BY ABS(EXTRACT(EPOCH FROM b.ts - a.ts)) / 60, b.id
        b.y < a.y ORDER BY ABS(b.d - a.d), b.s
        TRUE ORDER BY ABS(b.g - a.g) DESC, b.y
        TRUE ORDER BY ABS(b.until - a.until), b.id
        TRUE ORDER BY ABS(b.x - a.x * 1e300), b.id
        a.k BETWEEN b.lo AND b.hi ORDER BY ABS(b.x - a.x)
        a.ts BETWEEN b.ts - INTERVAL '1' MONTH AND b.ts + INTERVAL '1' MONTH ORDER BY ABS(b.ts - a.ts)
        b.k < a.k ORDER BY b.k DESC, a.v * b.v
        """
        .lines()
        .map("SELECT a.id, t.v FROM a, LATERAL (SELECT b.v FROM b WHERE %s LIMIT 3) t"::formatted);
  }

  /** Only the larger tables are worth a range tree, whose levels then add to the growth. */
  @ParameterizedTest
  @MethodSource("orders")
  void noOrderThatKernelsFollowVisitsThePairs(String sql) throws SQLException {
    assertThat(growth(sql, true)).isLessThanOrEqualTo(35);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUE ORDER BY ABS(b.until - a.k)",
        "b.id <> a.id ORDER BY ABS(b.until - a.k)",
        "TRUE ORDER BY ABS(COALESCE(b.until, 'NaN'::DOUBLE) - a.x)",
        "b.until IS NULL OR b.k < a.k ORDER BY b.until",
        "b.lo <= a.k AND (b.until > a.k OR b.until IS NULL) ORDER BY b.until",
        "(a.k BETWEEN b.lo AND b.hi AND b.until IS NULL) OR b.k < a.k ORDER BY b.until"
      })
  void tiesThatLoseToAnotherLayerAreNotVisited(String rest) throws SQLException {
    String sql =
        "SELECT a.id, t.v FROM a, LATERAL (SELECT b.v FROM b WHERE %s FETCH FIRST 2 ROWS WITH TIES) t";
    assertThat(growth(sql.formatted(rest), true)).isLessThanOrEqualTo(25);
  }

  @Test
  void tiesThatLoseAreNotVisitedWhenMemoryIsShort() throws SQLException {
    int rows = 2000;
    String sql =
        "SELECT a.id, b.v FROM a, b"
            + " QUALIFY RANK() OVER (PARTITION BY a.id ORDER BY ABS(b.until - a.k)) = 1";
    try (Connection tight = database(rows)) {
      Answer.of(tight, "SET \"debug.costs\" = 'grant_pages=1'").orThrow();
      long pairsWithNulls = rows * (rows / 4L);
      assertThat(touched(tight, sql, true)).isLessThan(pairsWithNulls);
    }
  }

  @ParameterizedTest
  @MethodSource("firstMatches")
  void findingTheFirstMatchesTakesWorkThatGrowsWithTheRows(String sql) throws SQLException {
    assertThat(growth(sql, true)).isLessThanOrEqualTo(25);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SUM(v)",
        "MAX(s)",
        "VAR_POP(x)",
        "LAST(s ORDER BY y)",
        "MEDIAN(v)",
        "MAX_BY(s, x, 3)",
        "QUANTILE_CONT(v, [0.1, 0.9])",
        "KURTOSIS(x)",
        "COUNT(DISTINCT v)"
      })
  void framesThatJumpTakeWorkThatGrowsWithTheRows(String call) throws SQLException {
    String sql =
        "SELECT " + call + " OVER (ORDER BY k RANGE BETWEEN y PRECEDING AND hi FOLLOWING) FROM a";
    assertThat(growth(sql, true)).isLessThanOrEqualTo(25);
  }

  /** Without the rules, some of these would visit every triple of rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a.id, r.g, COUNT(*) FROM a JOIN b ON b.g = a.g AND b.k < a.k JOIN rates r ON b.k > a.k - 9000 * r.rate GROUP BY ALL",
        "SELECT a.id, MAX(b.v), COUNT(DISTINCT c.v) FROM a JOIN b ON b.k < a.k JOIN b c ON c.y > a.y GROUP BY ALL",
        "SELECT a.id, SUM(b.v), AVG(c.x) FROM a LEFT JOIN b ON b.k < a.k LEFT JOIN b c ON c.y > a.y GROUP BY ALL",
        "SELECT b.id, SUM(p.w) FROM b LEFT JOIN pairs p ON p.id = b.id GROUP BY ALL",
        "SELECT id FROM b WHERE id IN (SELECT id FROM pairs)",
        "WITH p AS (SELECT a.id, b.id AS other FROM a, b) SELECT * FROM p WHERE id = other",
        "SELECT a.id / 9999, b.k, COUNT(*) FROM a JOIN b ON b.k < a.k GROUP BY ALL"
      })
  void workGrowsWithTheRowsWhateverTheJoinsAroundTheFold(String sql) throws SQLException {
    assertThat(growth(sql, true)).isLessThanOrEqualTo(25);
  }

  private static double growth(String sql, boolean rules) throws SQLException {
    return (double) touched(large, sql, rules) / (double) touched(small, sql, rules);
  }

  private static long touched(Connection connection, String sql, boolean rules)
      throws SQLException {
    Answer.of(connection, "SET \"debug.range_rules\" = " + rules).orThrow();
    String plan = Answer.of(connection, "EXPLAIN ANALYZE " + sql).orThrow().rows().toString();
    return TOUCHED.matcher(plan).results().mapToLong(match -> Long.parseLong(match.group(1))).sum();
  }

  private static Connection database(int rows) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:rangefold:");
    String table =
        """
        CREATE TABLE %s AS
        SELECT id, id %% 3 AS g, k, y, y AS lo, y + k / 2 AS hi, CASE WHEN id %% 4 > 0 THEN y + k / 2 END AS until,
               k %% 101 - 20 AS v, k / 7e0 AS x, 's' || y AS s, TIMESTAMP '2026-01-01' + k * INTERVAL '1' MINUTE AS ts,
               DATE '2026-01-01' + CAST(k / 1000 AS INTEGER) AS d
        FROM (SELECT i AS id, (i * i * %d + i) %% 99991 AS k, (i * i * i + %<d * i) %% 99989 AS y FROM generate_series(1::BIGINT, %d) AS t(i))""";
    for (String sql :
        new String[] {
          table.formatted("a", 7919, rows),
          table.formatted("b", 48271, rows),
          "CREATE TABLE rates AS SELECT g, 'rate ' || g AS name, g + 2 AS rate FROM generate_series(0, 2) AS t(g)",
          "CREATE VIEW pairs AS SELECT a.id, b.v * 2 AS w FROM a JOIN b ON b.k < a.k"
        }) {
      Answer.of(connection, sql).orThrow();
    }
    return connection;
  }
}
