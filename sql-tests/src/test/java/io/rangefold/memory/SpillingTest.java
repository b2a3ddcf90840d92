package io.rangefold.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide states and long text spill, and give the answers that they give in memory. */
class SpillingTest {
  @Test
  void manyFilteredWindowsOverASelfJoin() throws SQLException {
    assertSameUnder(
        """
        SELECT SUM(w1), SUM(w2), SUM(w3), SUM(w4), SUM(latest), SUM(most) FROM (
          SELECT SUM(b.v) FILTER (WHERE b.k > a.k - 100) AS w1,
            SUM(b.x) FILTER (WHERE b.k > a.k - 1000) AS w2,
            AVG(b.v) FILTER (WHERE b.k > a.k - 10000) AS w3,
            COUNT(*) FILTER (WHERE b.k > a.k - 100000) AS w4,
            ARG_MAX(b.v, b.k) AS latest, MAX(b.x) AS most
          FROM many a JOIN many b ON b.g = a.g AND b.k < a.k GROUP BY a.id)
        """,
        55,
        70);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json(j)", "json_extract(j, '$.k' || i % 2)", "CAST([[j]] AS VARCHAR)"})
  void whatOneLongValueNeedsIsFreeForTheNext(String call) throws SQLException {
    assertSameUnder(
        """
        SELECT SUM(length(%s)) FROM (
          SELECT i, '{"k0": "' || repeat('x', 100000) || i || '\\u00e9"}' AS j FROM range(500) t(i))
        """
            .formatted(call),
        32);
  }

  @Test
  void twoCorrelationsOverARange() throws SQLException {
    assertSameUnder(
        """
        SELECT SUM(ABS(one)), SUM(ABS(two)) FROM (
          SELECT CORR(b.x, b.k) AS one, CORR(b.v, b.x) AS two
          FROM stored a JOIN stored b ON b.k BETWEEN a.k AND a.hi GROUP BY a.id)
        """,
        40);
  }

  /** The pairs are billions, so this ends only if the pieces are folded. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.k < a.k GROUP BY a.id",
        "b.k < a.k GROUP BY a.g",
        "b.g = a.g AND b.k < a.k GROUP BY a.id",
        "b.k < a.k",
        "b.k <= a.hi AND a.k <= b.hi GROUP BY CASE WHEN a.id % 8 = 0 THEN a.id % 80 END"
      })
  void aDistinctCountOverWideRanges(String join) throws SQLException {
    assertSameUnder(
        "SELECT SUM(n) FROM (SELECT COUNT(DISTINCT b.hi) AS n FROM many a JOIN many b ON %s)"
            .formatted(join),
        48);
  }

  /** Visiting the pairs would hold those of a group in memory, even where each row has few. */
  @ParameterizedTest
  @ValueSource(strings = {"b.k < a.k", "b.k BETWEEN a.k AND a.k + 8 GROUP BY a.id % 2"})
  void aMedianOfGroupsThatDoNotFit(String join) throws SQLException {
    assertSameUnder(
        "SELECT SUM(m) FROM (SELECT MEDIAN(b.x) AS m FROM many a JOIN many b ON %s)"
            .formatted(join),
        48);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM long ORDER BY s OFFSET 595",
        "SELECT id, length(s) FROM long ORDER BY s DESC LIMIT 3",
        "SELECT SUM(id * length(s)) FROM (FROM long ORDER BY s LIMIT 250)",
        "SELECT COUNT(DISTINCT s) FROM long",
        "SELECT SUM(id * ascii(m)) FROM (SELECT id, MIN(s) OVER (ORDER BY s ROWS 9 PRECEDING) m FROM long)",
        "SELECT SUM(a.id * b.id) FROM long a JOIN long b USING (s)"
      })
  void stringsOfAHundredKilobytes(String query) throws SQLException {
    assertSameUnder(
        """
        WITH long AS (SELECT i AS id, repeat(repeat(md5(CAST(i AS VARCHAR)), 25), 125) AS s
          FROM range(600) t(i))
        """
            + query,
        32);
  }

  @ParameterizedTest
  @ValueSource(strings = {"i % 4000", "i % 4000 * 1000003", "i"})
  void theGreatestOfLongTextsInManyGroups(String key) throws SQLException {
    assertSameUnder(
        """
        SELECT SUM(length(s) * ascii(s)) FROM (
          SELECT MAX(repeat(md5(CAST(i AS VARCHAR)), 320)) AS s FROM range(5000) t(i) GROUP BY %s)
        """
            .formatted(key),
        32);
  }

  @Test
  void aGroupThatIsLargerThanMemoryAfterManySmallOnes() throws SQLException {
    assertSameUnder(
        """
        SELECT COUNT(*), SUM(g * LENGTH(s)), MAX(s) FILTER (WHERE g = 50000) FROM (
          SELECT LEAST(i, 50000) * 1000003 / 1000003 AS g, LAST(s ORDER BY i % 1000) AS s
          FROM (SELECT i, repeat(md5(CAST(i AS VARCHAR)), CASE WHEN i < 50000 THEN 1 ELSE 20 END) AS s FROM range(150000) t(i))
          GROUP BY g)
        """,
        32);
  }

  @Test
  void theFirstRowOfAGroupThatIsLargerThanMemory() throws SQLException {
    assertSameUnder(
        """
        SELECT FIRST(s ORDER BY i % 1000 DESC), LAST(s ORDER BY i % 1000)
        FROM (SELECT i, repeat(md5(CAST(i AS VARCHAR)), 20) AS s FROM range(100000) t(i))
        """,
        32);
  }

  @Test
  void oneLongTextThatWinsInEveryRangeIsNotCopied() throws SQLException {
    assertSameUnder(
        """
        SELECT COUNT(m), SUM(length(m)) FROM (
          SELECT MAX(b.s) AS m FROM stored a JOIN uneven b ON b.k <> a.k AND b.id < 500 GROUP BY a.id)
        """,
        32);
  }

  private static void assertSameUnder(String sql, int... limits) throws SQLException {
    List<String> setup = HungryQueries.SETUP;
    try (Connection ample = Limited.connect("", Limited.AMPLE, setup)) {
      Answer expected = Answer.of(ample, sql).orThrow();
      for (int limit : limits) {
        try (Connection limited = Limited.connect("", limit, setup)) {
          assertThat(Limited.fault(limited, sql, expected)).as("at %d MB", limit).isNull();
        }
      }
    }
  }
}
