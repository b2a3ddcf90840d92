package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Runs random queries with the range rules on, with them off, and on DuckDB. {@code -Dqueries=N}
 * runs more of each kind, {@code -Dseed=N} others, and {@code -Dstrategy=NAME} forces one strategy
 * throughout, where each run otherwise draws its own.
 */
class DifferentialTest {
  private static final int QUERIES_PER_DATABASE = 50;
  private static final int MAX_FAULTS = 10;

  /** A query that fails on its data, or in DuckDB, shows little. Under one in so many may. */
  private static final int MAX_UNCOMPARED_ODDS = 10;

  private static final long SEED = Long.getLong("seed", 0);

  /** Rows of a and b: empty, a few against many, within a block and a batch, and past them. */
  private static final List<List<Integer>> SIZES =
      List.of(
          List.of(9, 12),
          List.of(70, 40),
          List.of(0, 8),
          List.of(33, 130),
          List.of(1, 100),
          List.of(20, 20),
          List.of(1100, 35),
          List.of(6, 0),
          List.of(90, 4),
          List.of(150, 150),
          List.of(5, 90),
          List.of(45, 60),
          List.of(25, 2300));

  private interface Check {
    String fault(Engines engines, Dice dice) throws SQLException;
  }

  @Test
  void aggregatesOverJoinsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 2000),
        (engines, dice) -> fault(engines, dice, new JoinQueries(dice).aggregate()));
  }

  @Test
  void manyWindowsOfOneJoinAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 200),
        (engines, dice) -> fault(engines, dice, new FeatureQueries(dice).query()));
  }

  @Test
  void argumentsOfBothSidesAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 300),
        (engines, dice) -> fault(engines, dice, new ArgumentQueries(dice).query()));
  }

  @Test
  void quantilesOverJoinsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 300),
        (engines, dice) -> fault(engines, dice, new QuantileQueries(dice).query()));
  }

  @Test
  void foldsThatThePlannerMustFindAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 200),
        (engines, dice) -> fault(engines, dice, new PlannedFoldQueries(dice).query()));
  }

  @Test
  void joinsThatEmitRowsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 600),
        (engines, dice) -> {
          String sql = new JoinQueries(dice).pairs();
          String fault = fault(engines, dice, sql);
          return fault != null || !sql.contains("JOIN") || engines.takesAlike(sql)
              ? fault
              : sql + "\n  the takes differ in order";
        });
  }

  @Test
  void topKJoinsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 200),
        (engines, dice) -> fault(engines, dice, new TopKQueries(dice).query()));
  }

  @Test
  void manyBoundsAndLongOverlapsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 400),
        (engines, dice) -> fault(engines, dice, new ConditionQueries(dice).query()));
  }

  @Test
  void spellingsOfTheFirstMatchesAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 400),
        (engines, dice) -> fault(engines, dice, new FirstMatchQueries(dice).query()));
  }

  @Test
  void asOfJoinsAgreeWithTheirRankedPairs() throws SQLException {
    run(
        Integer.getInteger("queries", 200),
        (engines, dice) -> {
          List<String> sql = new FirstMatchQueries(dice).asOf();
          engines.set(Engines.randomSettings(dice));
          String difference = engines.disagreementWithDuckDb(sql.get(0), sql.get(1));
          return difference == null ? null : sql.get(0) + "\n  " + difference;
        });
  }

  @Test
  void expressionsInEveryClauseAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 400),
        (engines, dice) -> fault(engines, dice, new ClauseQueries(dice).query()));
  }

  @Test
  void chosenRowsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 300),
        (engines, dice) -> fault(engines, dice, new ChoiceQueries(dice).query()));
  }

  @Test
  void distinctAggregatesAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 200),
        (engines, dice) -> fault(engines, dice, new DistinctQueries(dice).query()));
  }

  @Test
  void groupingsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 600),
        (engines, dice) -> fault(engines, dice, new GroupQueries(dice).query()));
  }

  @Test
  void sortsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 600),
        (engines, dice) -> fault(engines, dice, new SortQueries(dice).query()));
  }

  @Test
  void windowsAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 600),
        (engines, dice) -> fault(engines, dice, new WindowQueries(dice).query()));
  }

  @Test
  void nestedValuesAgree() throws SQLException {
    run(
        Integer.getInteger("queries", 300),
        NestedQueries.SETUP,
        (engines, dice) -> fault(engines, dice, new NestedQueries(dice).query()));
  }

  private static String fault(Engines engines, Dice dice, String sql) throws SQLException {
    String disagreement = engines.disagreement(sql, dice);
    return disagreement == null ? null : sql + "\n  " + disagreement;
  }

  private static void run(int count, Check check) throws SQLException {
    run(count, List.of(), check);
  }

  private static void run(int count, List<String> furtherSetup, Check check) throws SQLException {
    List<String> faults = new ArrayList<>();
    List<String> uncompared = new ArrayList<>();
    for (long seed = SEED;
        seed < SEED + count / QUERIES_PER_DATABASE && faults.size() < MAX_FAULTS;
        seed++) {
      Dice dice = new Dice(seed);
      RandomTables tables = new RandomTables(dice);
      List<Integer> size = SIZES.get((int) (seed % SIZES.size()));
      List<String> setup = new ArrayList<>(tables.create("a", size.get(0)));
      setup.addAll(tables.create("b", size.get(1)));
      setup.addAll(tables.create("c", 3));
      setup.addAll(furtherSetup);
      try (Engines engines = new Engines(setup, Engines.randomSettings(dice))) {
        for (int query = 0; query < QUERIES_PER_DATABASE; query++) {

          String fault = check.fault(engines, dice);
          if (fault != null) {
            faults.add("\nseed " + seed + "\n  " + fault);
          }
        }
        uncompared.addAll(engines.uncompared());
      }
    }
    assertThat(faults).isEmpty();
    assertThat(uncompared).as("queries that failed").hasSizeLessThan(count / MAX_UNCOMPARED_ODDS);
  }
}
