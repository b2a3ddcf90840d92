package io.rangefold.benchmark;

import io.rangefold.benchmark.Contender.Timing;
import java.io.IOException;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Runs a {@link Workload} on Rangefold and on DuckDB, compares the answers, and prints the times as
 * a Markdown table. Exits with 1 if an answer differs.
 *
 * <pre>Race WORKLOAD [n=ROWS] [seed=N] [runs=N] [only=REGEX] [peer=written|rewrite|none] [url=URL]
 * </pre>
 *
 * With {@code peer=rewrite}, DuckDB runs a case's rewrite where it has one.
 */
public final class Race {
  private final Map<String, String> options =
      new HashMap<>(
          Map.of(
              "n",
              "100000",
              "seed",
              "1",
              "runs",
              "5",
              "only",
              ".*",
              "peer",
              "written",
              "url",
              "jdbc:rangefold:?files=/"));
  private final DoubleSummaryStatistics logSpeedUps = new DoubleSummaryStatistics();
  private boolean agreed = true;

  private Race() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    Race race = new Race();
    for (int i = 1; i < arguments.length; i++) {
      String[] option = arguments[i].split("=", 2);
      race.options.put(option[0], option[1]);
    }
    race.run(Workload.read(arguments[0], race.options));
    System.exit(race.agreed ? 0 : 1);
  }

  private void run(Workload workload) throws SQLException {
    boolean alone = option("peer").equals("none");
    try (Contender ours = new Contender(option("url"), workload.setup());
        Contender duck = alone ? null : new Contender("jdbc:duckdb:", workload.setup())) {
      System.out.println(
          "| Case | First run, ms | Rangefold, ms | DuckDB, ms | Speed-up |\n|---|--:|--:|--:|--:|");
      for (Map.Entry<String, Map<String, String>> each : workload.cases().entrySet()) {
        if (each.getKey().matches(option("only"))) {
          Timing own = time(ours, each.getValue(), "case");
          String peer =
              duck == null ? "|" : compare(own, time(duck, each.getValue(), option("peer")));
          System.out.printf(
              Locale.ROOT,
              "| %s | %.0f | %.1f | %s |%n",
              each.getKey(),
              own.firstMillis(),
              own.millis(),
              peer);
        }
      }
    }
    if (!alone) {
      System.out.printf(
          Locale.ROOT, "| Geometric mean | | | | %.2fx |%n", Math.exp(logSpeedUps.getAverage()));
    }
  }

  private Timing time(Contender contender, Map<String, String> sections, String form)
      throws SQLException {
    String sql = sections.getOrDefault(form, sections.getOrDefault("case", ""));
    return contender.time(sql, sections, Integer.parseInt(option("runs")));
  }

  private String compare(Timing own, Timing peer) {
    String difference = own.answer().differenceFrom(peer.answer());
    agreed &= difference == null;
    logSpeedUps.accept(Math.log(peer.millis() / own.millis()));
    return String.format(
        Locale.ROOT,
        "%.1f | %.1fx%s",
        peer.millis(),
        peer.millis() / own.millis(),
        difference == null ? "" : " DIFFERENT: " + difference);
  }

  private String option(String key) {
    return options.getOrDefault(key, "");
  }
}
