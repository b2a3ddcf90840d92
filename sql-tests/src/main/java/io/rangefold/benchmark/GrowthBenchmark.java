package io.rangefold.benchmark;

import io.rangefold.benchmark.Contender.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Shows how a range aggregate's cost changes with its rows, its threads and one awkward double. */
public final class GrowthBenchmark {
  private static final int ROWS = 1_000_000;
  private static final int WARM_UP_RUNS = 15;
  private static final int RUNS = 9;
  private static final Pattern MEMORY = Pattern.compile("memory=(\\d+)KiB");

  private GrowthBenchmark() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    String sql = workload(ROWS).statement("interval_sum");
    double small;
    try (Contender engine = new Contender(Contender.RANGEFOLD, workload(ROWS).setup())) {
      small = millis(engine, sql);
      print("interval_sum, 1,000,000 rows a side: %.1f ms", small);
      for (String direction : List.of("a.id, SUM(t.x)", "t.id, SUM(a.x)")) {
        double plain = doubleSum(engine, direction, "1");
        for (String odd : List.of("Infinity", "1e300")) {
          print(
              "  " + direction + " with one " + odd + ": %.2fx the time",
              doubleSum(engine, direction, odd) / plain);
        }
      }
      engine.execute("SET threads = 1");
      print("  on one thread: %.2fx the time", millis(engine, sql) / small);
    }
    try (Contender engine = new Contender(Contender.RANGEFOLD, workload(10 * ROWS).setup())) {
      print("  10,000,000 rows a side: %.1fx the time", engine.time(sql, RUNS).millis() / small);
      String plan = engine.answer("EXPLAIN ANALYZE " + sql).rows().toString();
      long kibibytes =
          MEMORY.matcher(plan).results().mapToLong(match -> Long.parseLong(match.group(1))).sum();
      print(
          "  and %.0f bytes of working memory for each row of one side",
          kibibytes * 1024.0 / (10 * ROWS));
    }
  }

  private static double doubleSum(Contender engine, String outputs, String odd)
      throws SQLException {
    String value = "CASE WHEN id = 7 THEN CAST('" + odd + "' AS DOUBLE) ELSE k2 / 997e0 END AS x";
    engine.execute("CREATE OR REPLACE TABLE a AS SELECT id, lo, hi, " + value + " FROM alerts");
    engine.execute("CREATE OR REPLACE TABLE t AS SELECT id, k, " + value + " FROM trades");
    return millis(
        engine,
        "SELECT MAX(id), MIN(total) FROM (SELECT "
            + outputs
            + " AS total FROM a JOIN t ON t.k BETWEEN a.lo AND a.hi GROUP BY 1)");
  }

  private static double millis(Contender engine, String sql) throws SQLException {
    engine.time(sql, WARM_UP_RUNS);
    Timing timing = engine.time(sql, RUNS);
    return timing.millis();
  }

  private static Workload workload(int rows) throws IOException {
    return Workload.read("range-aggregates", Map.of("n", String.valueOf(rows), "seed", "1"));
  }

  private static void print(String format, double figure) {
    System.out.println(String.format(Locale.ROOT, format, figure));
  }
}
