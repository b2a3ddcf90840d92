package io.rangefold.benchmark;

import io.rangefold.answer.Answer;
import io.rangefold.benchmark.Contender.Timing;
import io.rangefold.benchmark.LogChart.Line;
import io.rangefold.benchmark.LogChart.Panel;
import io.rangefold.benchmark.LogChart.Stroke;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Times three queries on both engines from 1,000 rows upwards, and draws the times. A line ends at
 * its first time past the limit. The JIT is warmed first, or the smallest sizes would time it.
 *
 * <pre>ScalingBenchmark [n=MOST_ROWS] [limit=SECONDS] [runs=N] [chart=FILE]</pre>
 */
public final class ScalingBenchmark {
  private static final Map<String, String> DEFAULTS =
      Map.of("n", "10000000", "limit", "10", "runs", "5", "chart", "docs/scaling.svg");
  private static final int WARM_UP_ROWS = 100_000;
  private static final int WARM_UP_RUNS = 50;

  private static final Stroke OURS = new Stroke("Rangefold", "#0072b2", false);
  private static final Stroke WRITTEN = new Stroke("DuckDB", "#d55e00", false);
  private static final Stroke REWRITTEN = new Stroke("DuckDB, rewritten by hand", "#d55e00", true);

  private record Case(String name, Panel panel) {
    Case(String name, String title, Stroke... strokes) {
      this(
          name,
          new Panel(
              title, Stream.of(strokes).map(stroke -> new Line(stroke, new TreeMap<>())).toList()));
    }
  }

  private final List<Case> cases =
      List.of(
          new Case("interval_sum", "Range aggregate", OURS, WRITTEN, REWRITTEN),
          new Case("equi_join", "Equi-join", OURS, WRITTEN),
          new Case("group_by", "GROUP BY, ten rows a group", OURS, WRITTEN));
  private final Options options;

  private ScalingBenchmark(Options options) {
    this.options = options;
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    new ScalingBenchmark(Options.parse(DEFAULTS, arguments)).run();
  }

  private void run() throws IOException, SQLException {
    warmUp();
    System.out.println("| Case | Rows | Engine | ms |\n|---|--:|---|--:|");
    // 1,000, 3,000, 10,000, 30,000 and so on.
    for (long rows = 1000;
        rows <= options.number("n");
        rows = rows % 3 == 0 ? rows / 3 * 10 : rows * 3) {
      Workload workload = workload(rows);
      try (Contender ours = new Contender(Contender.RANGEFOLD, workload.setup());
          Contender duck = new Contender(Contender.DUCKDB, workload.setup())) {
        for (Case each : cases) {
          measure(each, rows, workload, ours, duck);
        }
      }
    }
    List<Panel> panels = cases.stream().map(Case::panel).toList();
    Files.writeString(Path.of(options.text("chart")), LogChart.draw(panels));
  }

  private void warmUp() throws IOException, SQLException {
    Workload workload = workload(WARM_UP_ROWS);
    try (Contender ours = new Contender(Contender.RANGEFOLD, workload.setup())) {
      for (Case each : cases) {
        ours.time(workload.statement(each.name), WARM_UP_RUNS);
      }
    }
  }

  private void measure(Case each, long rows, Workload workload, Contender ours, Contender duck)
      throws SQLException {
    Answer expected = ours.answer(workload.statement(each.name));
    double limit = 1000.0 * options.number("limit");
    for (Line line : each.panel.lines()) {
      if (line.millisByRows().values().stream().anyMatch(millis -> millis > limit)) {
        continue;
      }
      Stroke stroke = line.stroke();
      String sql = workload.statement(each.name, stroke.equals(REWRITTEN) ? "rewrite" : "case");
      Timing timing = (stroke.equals(OURS) ? ours : duck).time(sql, options.number("runs"));
      String difference = expected.differenceFrom(timing.answer());
      if (difference != null) {
        throw new IllegalStateException("The answers to " + each.name + " differ: " + difference);
      }
      line.millisByRows().put(rows, timing.millis());
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %s | %.1f |%n",
          each.name,
          rows,
          stroke.label(),
          timing.millis());
    }
  }

  private static Workload workload(long rows) throws IOException {
    return Workload.read("scaling", Map.of("n", String.valueOf(rows), "seed", "1"));
  }
}
