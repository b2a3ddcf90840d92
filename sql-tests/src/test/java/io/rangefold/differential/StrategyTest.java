package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Each strategy is chosen where it suits, can be forced, and is named by EXPLAIN ANALYZE. */
class StrategyTest {
  private static final String URL = "jdbc:rangefold:strategies?";
  private static final String PAIRS = "SELECT a.id, b.id FROM ";
  private static final String SUMS = "SELECT a.id, SUM(b.v) FROM ";

  static final List<String> STRATEGIES = Engines.STRATEGIES;

  private static Connection owner;

  @BeforeAll
  static void createTables() throws SQLException {
    owner = DriverManager.getConnection(URL);
    for (String table : List.of("few 3", "small 200", "large 2000")) {
      Engines.execute(
          owner,
          """
          CREATE TABLE %s AS SELECT i AS id, i %% 20 AS g, i %% 20 * 1000 AS sparse, i * 37 %% 1009 AS k,
            i * 37 %% 1009 + 50 AS hi, i %% 7 AS v, i * 1e0 AS x FROM generate_series(1, %s) AS t(i)"""
              .formatted((Object[]) table.split(" ", 2)));
    }
  }

  @AfterAll
  static void dropTables() throws SQLException {
    owner.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          small a JOIN large b ON a.id = b.k                   |                        | LookupJoin, because the 200 keys are unique
          small a JOIN large b ON a.g = b.g                    |                        | HashJoin, because no key has more than 10 rows
          small a JOIN large b ON a.k = b.k AND a.v < b.v      |                        | HashJoin, because no key has more than 1 rows
          small a JOIN large b ON a.g = b.g                    | hot_cluster_rows=10    | LayeredJoin, because one key has 10 rows
          large a JOIN large b ON a.g = b.g                    | cached_build_words=100 | PartitionedJoin, because 2000 rows under 20 keys
          small a JOIN large b ON b.k BETWEEN a.k AND a.hi     |                        | LayeredJoin, because searching 200 rows
          small a JOIN large b ON a.k = b.k OR a.id = b.id     |                        | LayeredJoin, because the condition has alternatives
          small a JOIN large b ON a.k = b.k                    | grant_pages=1          | LayeredJoin, because the build side does not fit
          small a JOIN large b ON a.k / 9 = b.k AND a.v < b.v  | max_tested_cluster_rows=1 | LayeredJoin, because one key has
          few a JOIN large b ON a.id = b.id                    |                        | dynamic filter: range
          """)
  void aJoinTakesTheStrategyThatSuitsIt(String from, String costs, String expected)
      throws SQLException {
    assertRuns(PAIRS + from, "debug.costs=" + (costs == null ? "" : costs), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SUM(b.v)            | a.id      | large a JOIN large b ON a.g = b.g                  |                      | DenseKeyFold, because the folded side has 20 possible
          SUM(b.v)            | a.id      | large a JOIN small b ON a.sparse = b.sparse        |                      | EagerAggregation, because the folded side reduces to 20
          SUM(b.v)            | a.id      | small a JOIN large b ON a.sparse = b.sparse        |                      | GroupJoin, because the kept side has only 20 keys
          SUM(b.v)            | a.id      | few a JOIN large b ON b.k BETWEEN a.k AND a.hi     |                      | NestedLoopFold, because the kept side has only 3 rows
          SUM(b.v)            | a.id      | large a JOIN few b ON b.k BETWEEN a.k AND a.hi     | fold_cached_rows=100 | VisitPairs, because one side has only 3 rows
          SUM(b.v)            | a.id      | small a JOIN large b ON b.k BETWEEN a.k AND a.hi   |                      | LayeredFold, because
          SUM(b.v)            | a.id      | small a JOIN large b ON b.k <= a.hi AND a.k <= b.hi| fold_cached_rows=100 | both sides sorted once
          SUM(b.v)            | a.id      | large a JOIN large b ON b.k <= a.hi AND a.k <= b.hi| fold_cached_rows=100 | one sort for both sides
          SUM(b.v)            | a.id, b.v | small a JOIN large b ON b.k < a.k                  | fold_cached_rows=100 | both sides sorted once
          SUM(b.v)            | a.id, b.v | small a JOIN large b ON b.k < a.k                  |                      | GroupedFold, because
          MEDIAN(b.v)         | a.id      | small a JOIN large b ON b.id BETWEEN a.id AND a.id + 0.5 | fold_cached_rows=10 | pairs cost less than folding
          MEDIAN(b.v)         | a.id      | small a JOIN large b ON b.k < a.k                  | fold_cached_rows=10  | wavelet matrix
          SUM(b.v)            | a.id, b.k | small a JOIN large b ON b.k < a.k                  |                      | pairs cost less than folding
          SUM(a.x * EXP(b.x / 14)) | a.id | small a JOIN large b ON b.k < a.k                  |                      | pairs visited for 50 rows with extreme values
          SUM(a.x * EXP(b.x / 14)) + MEDIAN(b.v) | a.id | small a JOIN large b ON b.k < a.k    |                      | SplitFold, because there are extreme values
          MEDIAN(b.x - EXP(a.x / 1.4)) | a.id | small a JOIN large b ON b.k < a.k              |                      | pairs visited for 5 rows with extreme values
          SUM(b.v)            | a.id / 1000, b.k | small a JOIN large b ON b.k < a.k           |                      | SwappedFold, because the other side emits
          SUM(b.v)            | a.id, w.id | large a CROSS JOIN few w JOIN small b ON b.k BETWEEN a.k - w.k AND a.k | | unique key
          SUM(b.v)            | a.v       | small a JOIN large b ON a.id / 50 = b.id / 50      |                      | folded after all, because one key has 50 rows
          COUNT(DISTINCT b.v) + COUNT(DISTINCT b.g) | a.g | small a JOIN large b ON b.k < a.k  | grant_pages=1        | the folded side partitioned by value
          SUM(DISTINCT 9999 / (b.k - 1008)) + COUNT(DISTINCT b.v) | a.v / 6 | large a LEFT JOIN small b ON b.k BETWEEN a.k - 9 AND a.k - 1 | grant_pages=1,pairs_per_regrouped_row=0 | large groups in slices
          SUM(DISTINCT 9999 / (b.k - 1008)) + COUNT(DISTINCT b.id / 1500) | a.id / 1500 | large a JOIN large b ON b.k < a.k AND b.id < a.id | grant_pages=8,pairs_per_regrouped_row=0 | large groups in slices
          MEDIAN(9999 / (b.k - 1008)) + QUANTILE_DISC(b.v, 0.9) | a.v / 6 | large a LEFT JOIN small b ON b.k BETWEEN a.k - 9 AND a.k - 1 | grant_pages=1,pairs_per_regrouped_row=0 | large groups in slices
          MEDIAN(b.k) + MEDIAN(9999 / (a.id - 1)) FILTER (WHERE b.g > 3) + MEDIAN(b.k - a.g) | a.g, a.id / 1500 | (SELECT id, k, g / 19 AS g FROM large) a JOIN large b ON b.k < a.k AND b.id < a.id | grant_pages=8,pairs_per_regrouped_row=0 | large groups in slices
          MEDIAN(b.k)         | a.id / 1500 | large a JOIN large b ON b.k BETWEEN a.k AND a.k + 1 | grant_pages=32,pairs_per_regrouped_row=1000 | large groups in slices
          MEDIAN(b.k)         | a.id / 2  | large a JOIN small b ON b.k BETWEEN a.k AND a.k + 0.5 | grant_pages=64,pairs_per_regrouped_row=1000 | pairs cost less than folding
          MEDIAN(b.k) + MEDIAN(a.k) + COUNT(DISTINCT b.k) | a.id / 1500, b.id / 70 | large a JOIN small b ON b.k < a.k AND b.id * 9 < a.id | grant_pages=8,pairs_per_regrouped_row=0 | large groups in slices
          SUM(DISTINCT b.g)   | a.id / 2  | large a JOIN small b ON b.k BETWEEN a.k AND a.hi + 200 | pairs_per_bitmap_row=1 | bitmaps of values
          SUM(DISTINCT b.k)   | a.id / 2  | small a JOIN large b ON a.k BETWEEN b.k AND b.hi + 400 |                  | bitmaps of groups
          SUM(DISTINCT b.id)  | a.id / 2  | large a JOIN small b ON b.k < a.hi AND a.k < b.hi  | pairs_per_bitmap_row=0 | bitmaps of
          AVG(DISTINCT b.k)   | a.id / 2  | large a JOIN large b ON b.k BETWEEN a.k AND a.k + 3 |                     | distinct: pairs visited
          """)
  void aFoldTakesTheStrategyThatSuitsIt(
      String call, String keys, String from, String costs, String expected) throws SQLException {
    String sql = "SELECT %s, %s FROM %s GROUP BY %1$s".formatted(keys, call, from);
    assertRuns(sql, "debug.costs=" + (costs == null ? "" : costs), expected);
  }

  @ParameterizedTest
  @FieldSource("STRATEGIES")
  void everyStrategyCanBeForced(String strategy) throws SQLException {
    String sql =
        switch (strategy) {
          case "LookupJoin", "HashJoin", "PartitionedJoin", "LayeredJoin" ->
              PAIRS + "small a FULL JOIN large b ON a.id = b.k";

          case "DenseKeyFold", "EagerAggregation", "GroupJoin", "LayeredFold" ->
              SUMS + "small a LEFT JOIN large b ON a.g = b.g GROUP BY 1";
          case "NestedLoopFold" ->
              SUMS + "small a JOIN large b ON b.k BETWEEN a.k AND a.hi GROUP BY 1";
          case "SplitFold" ->
              "SELECT a.id, SUM(a.x * b.x), MEDIAN(b.v) FROM small a JOIN large b ON b.k < a.k GROUP BY 1";
          default -> SUMS + "small a JOIN large b ON b.k < a.k GROUP BY 1, b.v";
        };
    assertRuns(sql, "debug.strategy=" + strategy, strategy + ", because it was forced");
  }

  @Test
  void aRankOverFewPairsTurnsToATopKJoinIfAKeyHasManyRows() throws SQLException {
    assertRuns(
        "SELECT a.id FROM small a JOIN large b ON a.id / 50 = b.id / 50"
            + " QUALIFY ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.k) = 1",
        "debug.costs=",
        "first matches after all, because one key has 50 rows");
  }

  @Test
  void theWorkOfVisitingThePairsIsReportedOnTheFold() throws SQLException {
    String sql = SUMS + "small a JOIN large b ON b.k < a.k GROUP BY a.id, b.k";
    long pairs =
        ((Number)
                Answer.of(owner, "SELECT COUNT(*) FROM small a, large b WHERE b.k < a.k")
                    .rows()
                    .get(0)
                    .get(0))
            .longValue();
    assertThat(Answer.of(owner, "EXPLAIN ANALYZE " + sql).rows().stream().map(Object::toString))
        .filteredOn(line -> line.contains("RangeAggregateJoin"))
        .singleElement()
        .asString()
        .contains("pairs=" + pairs, "VisitPairs, because", "LayeredJoin, because");
  }

  @Test
  void theTotalsOfSpilledPiecesKeepTheirText() throws SQLException {
    String sql = "SELECT a.id, MAX('n' || b.id) FROM large a JOIN large b ON b.k < a.k GROUP BY 1";
    assertRuns(sql, "debug.spill=true", "totals of whole pieces");
  }

  @Test
  void uniqueKeysInAnyOrderAreNotSorted() throws SQLException {
    String sql =
        """
        SELECT a.id, NULLIF(a.v, 3), a.t, a.wide, b.id
        FROM (SELECT id, k, NULLIF(v, 0) AS v, 'n' || g AS t, CAST(-id AS DECIMAL(30, 2)) AS wide FROM small) a
        FULL JOIN large b ON a.k = b.id""";
    assertRuns(sql, "debug.costs=swapped_unique_percent=0", "rows scattered by their unique keys");
  }

  @Test
  void threadsDoNotEachGetAStateForKeysThatHardlyRepeat() throws SQLException {
    String sql = SUMS + "large a JOIN large b ON a.k * 1000 = b.k * 1000 GROUP BY 1";
    assertRuns(
        sql,
        "threads=64&debug.strategy=EagerAggregation&debug.costs=grant_pages=256",
        "EagerAggregation");
  }

  @Test
  void twoDimensionsAreMergedOnlyIfTheyTakeSeveralLayers() throws SQLException {
    String sql = SUMS + "large a JOIN large b ON %s b.k <= a.hi AND a.v <= b.v GROUP BY 1";
    assertRuns(sql.formatted(""), "", "layers merged");
    assertThat(
            Answer.of(owner, "EXPLAIN ANALYZE " + sql.formatted("a.k = b.hi AND"))
                .rows()
                .toString())
        .contains("few pairs, each tested")
        .doesNotContain("layers merged");
  }

  @Test
  void anUnknownStrategyIsRefusedWithTheKnownOnes() {
    assertThatThrownBy(() -> DriverManager.getConnection(URL + "debug.strategy=quick"))
        .hasMessageContainingAll("HashJoin", "GroupJoin", "'quick'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          b.k < a.k ORDER BY b.x                   |                     | table of extremes
          a.k BETWEEN b.k AND b.hi ORDER BY b.x    |                     | ranges painted in order
          b.k < a.k AND b.v > a.v ORDER BY b.k     |                     | second bound skipped
          b.k < a.k AND b.x > a.x ORDER BY b.k     | skipped_peer_rows=0 | picks merged
          b.id < a.k ORDER BY b.x                  | grant_pages=16      | leaders of pieces
          TRUE ORDER BY ABS(b.id - a.id)           | grant_pages=16      | leaders of pieces
          """)
  void aTopKJoinTakesTheMethodThatSuitsIt(String rest, String costs, String expected)
      throws SQLException {
    assertRuns(
        "SELECT a.id, t.v FROM large a, LATERAL (SELECT b.v FROM large b WHERE "
            + rest
            + ", b.id LIMIT 2) t",
        "debug.costs=" + (costs == null ? "" : costs),
        "top-k: " + expected);
  }

  @Test
  void aSpilledTopKJoinWithTiesKeepsTheLeadersOfItsPieces() throws SQLException {
    assertRuns(
        "SELECT a.id, b.v FROM large a, large b"
            + " QUALIFY RANK() OVER (PARTITION BY a.id ORDER BY ABS(b.id - a.id)) <= 2",
        "debug.costs=grant_pages=16",
        "top-k: leaders of pieces");
  }

  private static void assertRuns(String sql, String settings, String expected) throws SQLException {
    try (Connection tuned = DriverManager.getConnection(URL + settings);
        Connection plain = DriverManager.getConnection(URL + "debug.range_rules=false")) {
      assertThat(Answer.of(tuned, "EXPLAIN ANALYZE " + sql).rows().toString()).contains(expected);
      assertThat(Answer.of(tuned, sql).differenceFrom(Answer.of(plain, sql))).isNull();
    }
  }
}
