package io.rangefold.differential;

import static io.rangefold.differential.Engines.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import io.rangefold.differential.RealSizeQueries.Query;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Runs random queries on tables of 300,000 to 3,000,000 rows with the standard thresholds. Some
 * groups of each answer are compared with what the query gives on those groups' rows alone, with
 * the range rules off. {@code -Dqueries=N} runs more, on larger tables, and {@code -Dseed=N}
 * others.
 */
class RealSizeTest {
  private static final int QUERIES_PER_DATABASE = 25;
  private static final int SAMPLED_ROWS = 8;
  private static final int TRIAL_ROWS = 1000;
  private static final Pattern QUADRATIC =
      Pattern.compile("PairJoin|VisitPairs|GroupedFold|pairs visited");

  /** Rows of a and b. */
  private static final List<List<Integer>> SIZES =
      List.of(
          List.of(300_000, 300_000),
          List.of(60_000, 400_000),
          List.of(500_000, 150_000),
          List.of(300_000, 3_000),
          List.of(1_000_000, 700_000),
          List.of(2_000, 600_000),
          List.of(140_000, 350_000),
          List.of(3_000_000, 200_000),
          List.of(320_000, 140_000),
          List.of(3, 1_000_000),
          List.of(400_000, 3_000_000));

  private final List<String> faults = new ArrayList<>();
  private int foldedPlans;
  private int quadraticPlans;

  @Test
  void sampledGroupsAgreeWithNestedLoops() throws SQLException {
    long first = Long.getLong("seed", 0);
    int databases = Integer.getInteger("queries", QUERIES_PER_DATABASE) / QUERIES_PER_DATABASE;
    for (long seed = first; seed < first + databases; seed++) {
      try (Connection connection = DriverManager.getConnection("jdbc:rangefold:")) {
        run(connection, seed);
      }
    }
    assertThat(faults).isEmpty();
    // Fewer than one in ten are, but a short run varies.
    assertThat(quadraticPlans)
        .as("folded plans that were passed over")
        .isLessThanOrEqualTo(5 + foldedPlans / 5);
  }

  @Test
  void foldThatWouldVisitItsPairsIsNotChosen() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rangefold:")) {
      LargeTables tables = new LargeTables(new Dice(0), 2 * TRIAL_ROWS);
      create(connection, tables, "a", 2 * TRIAL_ROWS);
      create(connection, tables, "b", 2 * TRIAL_ROWS);
      String sql = "SELECT a.lo, %s FROM a FULL JOIN b ON b.k < a.lo OR b.k > a.hi GROUP BY a.lo";
      assertThat(folds(connection, sql.formatted("SUM(b.x)"))).isTrue();
      assertThat(folds(connection, sql.formatted("SUM(a.odd * b.x)"))).isFalse();
      assertThat(
              folds(
                  connection,
                  sql.formatted("AVG(b.x) FILTER (WHERE a.lo <= b.hi AND b.lo <= a.hi)")))
          .isTrue();
    }
  }

  private static void create(Connection connection, LargeTables tables, String name, int rows)
      throws SQLException {
    execute(connection, tables.create(name, rows));
    execute(
        connection,
        "CREATE TABLE first_%s AS SELECT * FROM %<s WHERE id < %d".formatted(name, TRIAL_ROWS));
  }

  private void run(Connection connection, long seed) throws SQLException {
    Dice dice = new Dice(seed);
    List<Integer> size = SIZES.get((int) (seed % SIZES.size()));
    LargeTables tables = new LargeTables(dice, Math.max(size.get(0), size.get(1)));
    create(connection, tables, "a", size.get(0));
    create(connection, tables, "b", size.get(1));
    RealSizeQueries queries = new RealSizeQueries(dice, sql -> folds(connection, sql));
    for (int compared = 0; compared < QUERIES_PER_DATABASE; ) {
      execute(connection, "SET \"debug.range_rules\" = true");
      execute(connection, "SET \"debug.spill\" = " + dice.oneIn(10));
      execute(connection, "SET threads = " + dice.pick("1", "2", "4"));
      Query query = queries.next();
      Answer whole = Answer.of(connection, "CREATE OR REPLACE TABLE whole AS " + query.over("a"));
      // A query that fails on some value shows nothing, and another takes its place.
      if (!whole.failedOnData()) {
        compared++;
        String fault =
            whole.failed()
                ? Engines.describe(whole.failure())
                : differenceOnSample(connection, query, dice, size.get(0));
        if (fault != null) {
          faults.add("\nseed " + seed + "\n  " + query.over("a") + "\n  " + fault);
        }
      }
    }
  }

  /**
   * Whether a query's work grows with its rows. A folded plan may still visit its pairs, or fold
   * once for each group, and only a run tells. The first rows of a table have all its awkward
   * values.
   */
  private boolean folds(Connection connection, String sql) {
    if (Answer.of(connection, "EXPLAIN " + sql).rows().toString().contains("PairJoin")) {
      return false;
    }
    Answer trial =
        Answer.of(
            connection,
            "EXPLAIN ANALYZE WITH a AS (SELECT * FROM first_a), b AS (SELECT * FROM first_b) "
                + sql);
    // Any other failure is a fault, which the real run then reports.
    boolean quadratic = QUADRATIC.matcher(trial.rows().toString()).find();
    foldedPlans++;
    quadraticPlans += quadratic ? 1 : 0;
    return !trial.failedOnData() && !quadratic;
  }

  private static String differenceOnSample(Connection connection, Query query, Dice dice, int rows)
      throws SQLException {
    execute(connection, "SET \"debug.range_rules\" = false");
    execute(connection, "SET \"debug.spill\" = false");
    List<String> ids = dice.several(SAMPLED_ROWS, SAMPLED_ROWS, () -> "" + dice.below(rows));
    execute(
        connection,
        "CREATE OR REPLACE TABLE tags AS SELECT %s AS tag FROM a WHERE id IN (%s)"
            .formatted(query.tag(), String.join(", ", ids)));
    execute(
        connection,
        "CREATE OR REPLACE TABLE part AS SELECT * FROM a WHERE %s IN (SELECT tag FROM tags)"
            .formatted(query.tag()));
    // A list of literals, unlike a subquery, keeps the order of a sorted answer.
    String sampled = "SELECT * FROM %s WHERE tag IN (" + literals(connection) + ")";
    // An outer join adds rows without a tag.
    Answer expected =
        Answer.of(
            connection,
            query.isSorted()
                ? query.over("part")
                : sampled.formatted("(" + query.over("part") + ") q"));
    Answer actual = Answer.of(connection, sampled.formatted("whole")).orThrow();
    if (expected.failed()) {
      // A rewrite may remove an error of a value.
      return expected.failedOnData() ? null : Engines.describe(expected.failure());
    }
    return query.isSorted()
        ? actual.differenceInOrderFrom(expected)
        : actual.differenceFrom(expected);
  }

  private static String literals(Connection connection) throws SQLException {
    List<String> literals = new ArrayList<>(List.of("NULL"));
    Answer.of(connection, "SELECT tag FROM tags WHERE tag IS NOT NULL")
        .orThrow()
        .rows()
        .forEach(row -> literals.add("'" + row.get(0) + "'"));
    return String.join(", ", literals);
  }
}
