package io.rangefold.benchmark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.rangefold.benchmark.Contender.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Workload} on Rangefold and on DuckDB, compares the answers, and prints the times as
 * a Markdown table. Exits with 1 if an answer differs.
 *
 * <pre>Race WORKLOAD [n=ROWS] [seed=N] [runs=N] [only=REGEX] [peer=written|rewrite|none] [url=URL]
 * </pre>
 *
 * With {@code peer=rewrite}, DuckDB runs a case's rewrite where it has one. A workload's files go
 * in the folder {@code ${tmp}}, which is removed afterwards.
 */
public final class Race {
  static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("n", "100000"),
          Map.entry("seed", "1"),
          Map.entry("runs", "5"),
          Map.entry("only", ".*"),
          Map.entry("peer", "written"),
          Map.entry("url", "jdbc:rangefold:?files=/"));

  private final Options options;
  private final DoubleSummaryStatistics logSpeedUps = new DoubleSummaryStatistics();
  private final List<Double> firstRunCosts = new ArrayList<>();
  private boolean agreed = true;

  private Race(Options options) {
    this.options = options;
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    Options options = Options.parse(DEFAULTS, Arrays.copyOfRange(arguments, 1, arguments.length));
    Path scratch = Files.createTempDirectory("rangefold");
    int status;
    try {
      options.values().put("tmp", scratch.toString());
      status = run(Workload.read(arguments[0], options.values()), options);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    System.exit(status);
  }

  /** Returns the exit status. */
  static int run(Workload workload, Options options) throws SQLException {
    Race race = new Race(options);
    boolean alone = options.text("peer").equals("none");
    try (Contender ours = new Contender(options.text("url"), workload.setup());
        Contender duck = alone ? null : new Contender(Contender.DUCKDB, workload.setup())) {
      print("| Case | First run, ms | Rangefold, ms | DuckDB, ms | Speed-up |");
      print("|---|--:|--:|--:|--:|");
      for (String name : workload.cases().keySet()) {
        if (name.matches(options.text("only"))) {
          race.runCase(workload, name, ours, duck);
        }
      }
    }
    race.summarise();
    return race.agreed ? 0 : 1;
  }

  private void runCase(Workload workload, String name, Contender ours, @Nullable Contender duck)
      throws SQLException {
    Timing own = time(ours, workload, name, "case");
    String peer =
        duck == null ? "|" : compare(own, time(duck, workload, name, options.text("peer")));
    firstRunCosts.add(own.firstMillis() - own.millis());
    print(format("| %s | %.0f | %.1f | %s |", name, own.firstMillis(), own.millis(), peer));
  }

  private Timing time(Contender contender, Workload workload, String name, String form)
      throws SQLException {
    Map<String, String> sections = workload.cases().getOrDefault(name, Map.of());
    return contender.time(workload.statement(name, form), sections, options.number("runs"));
  }

  private String compare(Timing own, Timing peer) {
    String difference = own.answer().differenceFrom(peer.answer());
    agreed &= difference == null;
    double speedUp = peer.millis() / own.millis();
    logSpeedUps.accept(Math.log(speedUp));
    return format("%.1f | %.2fx", peer.millis(), speedUp)
        + (difference == null ? "" : " DIFFERENT: " + difference);
  }

  private void summarise() {
    if (logSpeedUps.getCount() > 0) {
      print(format("| Geometric mean | | | | %.2fx |", Math.exp(logSpeedUps.getAverage())));
    }
    if (!firstRunCosts.isEmpty()) {
      print(
          format(
              "%nAt the median, a first run takes %.0f ms more than the later runs.",
              Contender.median(firstRunCosts)));
    }
  }

  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  private static void print(String line) {
    System.out.println(line);
  }
}
