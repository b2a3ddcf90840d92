package io.rangefold.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cancels a long statement of each kind after several delays, and times how long it takes to stop,
 * with its memory freed and its planning thread gone. A run that ends first is not counted.
 *
 * <pre>CancellationBenchmark [REGEX [DELAY_MILLIS,...]]</pre>
 */
public final class CancellationBenchmark {
  private static final String CANCELLED = "57014";
  private static final int ROWS = 20_000_000;
  private static final int FILE_ROWS = 3_000_000;

  /**
   * A statement that spends its time in one phase.
   *
   * @param closes whether its result is closed, rather than the statement cancelled
   */
  private record Phase(String name, String sql, boolean closes) {
    Phase(String name, String sql) {
      this(name, sql, false);
    }
  }

  private CancellationBenchmark() {}

  public static void main(String[] arguments)
      throws IOException, SQLException, InterruptedException, ExecutionException {
    String chosen = arguments.length > 0 ? arguments[0] : ".*";
    String[] delays = (arguments.length > 1 ? arguments[1] : "50,150,300,600").split(",", -1);
    Path folder = Files.createTempDirectory("rangefold");
    Path file = folder.resolve("rows.csv");
    Properties settings = new Properties();
    settings.setProperty("files", folder.toString());
    try (Connection connection = DriverManager.getConnection(Contender.RANGEFOLD, settings)) {
      String quoted = "'" + file.toString().replace("'", "''") + "'";
      setUp(connection, quoted);
      System.out.println("| Phase | Runs stopped | Mean, ms | Worst, ms |\n|---|--:|--:|--:|");
      for (Phase phase : phases(quoted)) {
        if (phase.name.matches(chosen)) {
          report(connection, phase, delays);
        }
      }
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  private static void setUp(Connection connection, String file) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE t AS SELECT i, i * 2654435761 %% 1000000000039 AS k, random() AS x FROM range(%d) r(i);
          COPY (SELECT *, 'row ' || i AS s FROM t WHERE i < %d) TO %s
          """
              .formatted(ROWS, FILE_ROWS, file));
    }
  }

  private static List<Phase> phases(String file) {

    return List.of(
        new Phase("planning", longStatement()),
        new Phase(
            "folding_a_constant", "SELECT levenshtein(repeat('a', 999999), repeat('b', 999999))"),
        new Phase("reading_a_file", "SELECT max(x), max(s), max(k) FROM read_csv(" + file + ")"),
        new Phase("sorting", "SELECT * FROM t ORDER BY x, k"),
        new Phase("group_by", "SELECT k, x, count(*) FROM t GROUP BY k, x"),
        new Phase("window", "SELECT median(x) OVER (ORDER BY k ROWS 1000 PRECEDING) FROM t"),
        new Phase("join_build", "SELECT a.i, b.i FROM t a JOIN t b ON a.k = b.k AND a.x = b.x"),
        new Phase(
            "one_run_of_pairs",
            "SELECT max(sin(a.x * b.x)) FROM t a JOIN t b ON a.i < b.i WHERE a.i < 100"),
        new Phase(
            "range_aggregate",
            "SELECT a.i, max(b.x) FROM t a JOIN t b ON b.k BETWEEN a.k AND a.k + a.i GROUP BY a.i"),
        new Phase(
            "regular_expression",
            "SELECT regexp_matches(repeat('a', 100000 + i), '^(.*a){12}b') FROM t"),
        new Phase(
            "recursive_cte",
            "WITH RECURSIVE r(n) AS (SELECT k FROM t WHERE i < 100000 UNION SELECT n + 1 FROM r)"
                + " SELECT count(*) FROM r"),
        new Phase("closing_a_result", "SELECT a.i, b.x FROM t a, t b WHERE b.i < 1000", true));
  }

  private static String longStatement() {
    return IntStream.range(0, 30_000)
        .mapToObj(i -> "(abs(%d) + 1, upper('row %d'))".formatted(i, i))
        .collect(joining(", ", "VALUES ", ""));
  }

  private static void report(Connection connection, Phase phase, String[] delays)
      throws SQLException, InterruptedException, ExecutionException {
    DoubleSummaryStatistics millis = new DoubleSummaryStatistics();
    for (String delay : delays) {
      try (Statement statement = connection.createStatement()) {
        stopAfter(Long.parseLong(delay), statement, phase).ifPresent(millis);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %d of %d | %.1f | %.1f |%n",
        phase.name,
        millis.getCount(),
        delays.length,
        millis.getAverage(),
        Math.max(0, millis.getMax()));
  }

  private static OptionalDouble stopAfter(long delay, Statement statement, Phase phase)
      throws SQLException, InterruptedException, ExecutionException {
    ResultSet open = phase.closes ? statement.executeQuery(phase.sql) : null;
    Callable<Boolean> work = () -> isStopped(statement, phase, open);
    FutureTask<Boolean> reader = new FutureTask<>(work);
    new Thread(reader).start();
    Thread.sleep(delay);
    List<Thread> planners =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("rangefold-planner"))
            .toList();
    long start = System.nanoTime();
    if (open != null) {
      open.close();
    } else {
      statement.cancel();
    }
    boolean stopped = reader.get();
    for (Thread planner : planners) {
      planner.join();
    }
    return stopped ? OptionalDouble.of((System.nanoTime() - start) / 1e6) : OptionalDouble.empty();
  }

  /** Reads a result, and tells whether it was stopped before its end. */
  private static boolean isStopped(Statement statement, Phase phase, @Nullable ResultSet open)
      throws SQLException {
    try {
      ResultSet rows = open != null ? open : statement.executeQuery(phase.sql);
      while (rows.next()) {
        rows.getObject(1);
      }
      return false;
    } catch (SQLException e) {
      if (CANCELLED.equals(e.getSQLState()) || (open != null && open.isClosed())) {
        return true;
      }
      throw e;
    }
  }
}
