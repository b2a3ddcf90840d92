package io.rangefold.differential;

import com.google.common.base.Throwables;
import io.rangefold.answer.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The same tables in Rangefold, with its range rules on and off, and in DuckDB. */
final class Engines implements AutoCloseable {
  private final Connection rules;
  private final Connection plain;
  private final Connection duck;
  private final List<String> uncompared = new ArrayList<>();

  Engines(List<String> setup) throws SQLException {
    rules = DriverManager.getConnection("jdbc:rangefold:");
    plain = DriverManager.getConnection("jdbc:rangefold:?debug.range_rules=false");
    duck = DriverManager.getConnection("jdbc:duckdb:");
    execute(duck, "SET integer_division = true");
    execute(duck, "SET default_null_order = 'NULLS_LAST_ON_ASC_FIRST_ON_DESC'");
    for (Connection connection : List.of(rules, plain, duck)) {
      for (String sql : setup) {
        execute(connection, sql);
      }
    }
  }

  /**
   * Makes the engine with the rules on take paths that small inputs would not. Returns what it set.
   */
  String vary(Dice dice) throws SQLException {
    List<String> settings =
        List.of(
            "threads = " + dice.pick("1", "2", "4"),
            "\"debug.batch_rows\" = " + dice.pick("1", "7", "7", "1024", "1024"),
            "\"debug.fold\" = " + dice.pick("'auto'", "'structure'", "'structure'", "'scan'"),
            "\"debug.take\" = " + dice.pick("'auto'", "'runs'", "'gather'"),
            "\"debug.spill\" = " + dice.oneIn(6),
            "\"debug.shrink\" = " + (dice.oneIn(8) ? 0 : dice.between(1, 999_999)));
    for (String setting : settings) {
      set(setting);
    }
    return settings.toString();
  }

  /** Changes a setting of the engine with the rules on. */
  void set(String setting) throws SQLException {
    execute(rules, "SET " + setting);
  }

  /**
   * Runs a query three ways and describes any disagreement, or returns null. A rewrite may remove
   * an error of a value, and DuckDB has fewer of those; nothing else may fail.
   */
  String disagreement(String sql) {
    Answer ours = Answer.of(rules, sql);
    Answer unfolded = Answer.of(plain, sql);
    if (unfolded.failed() && !unfolded.failedOnData()) {
      return "fails with the rules off: " + describe(unfolded.failure());
    } else if (ours.failed() && !(unfolded.failed() && ours.failedOnData())) {
      return "fails with the rules on: " + describe(ours.failure());
    } else if (unfolded.failed()) {
      uncompared.add(sql + "\n  " + unfolded.failure());
      return null;
    }
    String difference = ours.differenceFrom(unfolded);
    return difference == null
        ? differenceFromDuckDb(sql, ours)
        : "with the rules on and off: " + difference;
  }

  /** The same without the run with the rules off, for tables whose pairs are too many to try. */
  String disagreementWithDuckDb(String sql) {
    Answer ours = Answer.of(rules, sql);
    return ours.failed() ? "fails: " + describe(ours.failure()) : differenceFromDuckDb(sql, ours);
  }

  /** The queries so far that were not compared with DuckDB, each with the failure that is why. */
  List<String> uncompared() {
    return uncompared;
  }

  private String differenceFromDuckDb(String sql, Answer ours) {
    // DuckDB 2.0 wraps the sum of a BIGINT that a join repeats.
    Answer peer = Answer.of(duck, sql.replaceAll("SUM\\((\\w\\.big)\\)", "SUM($1::HUGEINT)"));
    if (peer.failed()) {
      uncompared.add(sql + "\n  in DuckDB: " + peer.failure());
      return null;
    }
    String difference = ours.differenceFrom(peer);
    return difference == null ? null : "here and in DuckDB: " + difference;
  }

  /** Whether the rows come in the same order under both ways of taking. */
  boolean takesAlike(String sql) throws SQLException {
    execute(rules, "SET \"debug.take\" = 'runs'");
    Answer copied = Answer.of(rules, sql);
    execute(rules, "SET \"debug.take\" = 'gather'");
    Answer gathered = Answer.of(rules, sql);
    return copied.rows().equals(gathered.rows());
  }

  @Override
  public void close() throws SQLException {
    rules.close();
    plain.close();
    duck.close();
  }

  private static String describe(Throwable failure) {
    Throwable root = Throwables.getRootCause(failure);
    return root + " at " + Arrays.stream(root.getStackTrace()).limit(4).toList();
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
