package io.rangefold.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/**
 * Queries on nanoseconds, far years and infinities, with the range rules on and off, against their
 * twins on numbers. {@code -Dqueries=N} runs more of each kind, and {@code -Dseed=N} others.
 */
class TimeDifferentialTest {
  private static final int QUERIES_PER_DATABASE = 50;
  private static final long SEED = Long.getLong("seed", 0);

  @Test
  void joinsAndFoldsAgree() throws SQLException {
    run(200, TimeQueries::join);
  }

  @Test
  void roundedDifferencesAgree() throws SQLException {
    run(50, TimeQueries::roundedDifference);
  }

  @Test
  void asOfJoinsAgree() throws SQLException {
    run(50, TimeQueries::asOf);
  }

  @Test
  void subqueriesAgree() throws SQLException {
    run(50, TimeQueries::quantified);
  }

  @Test
  void filtersAgree() throws SQLException {
    run(50, TimeQueries::filter);
  }

  @Test
  void framesAgree() throws SQLException {
    run(50, TimeQueries::frame);
  }

  private static void run(int usual, Function<TimeQueries, TimeQueries.Twins> kind)
      throws SQLException {
    List<String> faults = new ArrayList<>();
    for (int done = 0; done < Integer.getInteger("queries", usual); done += QUERIES_PER_DATABASE) {
      Dice dice = new Dice(SEED * 1_000_003 + done);
      TimeQueries queries = new TimeQueries(dice);
      try (Connection rules = DriverManager.getConnection("jdbc:rangefold:");
          Connection plain =
              DriverManager.getConnection("jdbc:rangefold:?debug.range_rules=false")) {
        for (String table : List.of("a", "b")) {
          for (String sql : queries.table(table, dice.between(5, 70))) {
            Engines.execute(rules, sql);
            Engines.execute(plain, sql);
          }
        }
        for (int i = 0; i < QUERIES_PER_DATABASE; i++) {
          for (String setting : Engines.randomSettings(dice)) {
            Engines.execute(rules, "SET " + setting);
          }
          compare(kind.apply(queries), rules, plain, faults);
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  private static void compare(
      TimeQueries.Twins query, Connection rules, Connection plain, List<String> faults)
      throws SQLException {
    Answer expected = Answer.of(plain, query.numbers()).orThrow();
    for (Connection engine : List.of(rules, plain)) {
      Answer actual = Answer.of(engine, query.times());
      String fault = actual.failed() ? "" + actual.failure() : actual.differenceFrom(expected);
      if (fault != null) {
        faults.add(
            "%s%n  rules %s: %s%n".formatted(query.times(), engine == rules ? "on" : "off", fault));
      }
    }
  }
}
