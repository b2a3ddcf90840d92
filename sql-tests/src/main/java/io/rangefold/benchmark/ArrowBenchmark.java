package io.rangefold.benchmark;

import io.rangefold.Rangefold;
import io.rangefold.TableData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.util.VectorSchemaRootAppender;

/**
 * Times the range aggregates on registered Arrow roots beside the same queries on the engine's own
 * tables.
 *
 * <pre>ArrowBenchmark [ROWS [REGEX]]</pre>
 */
public final class ArrowBenchmark {
  private static final List<String> TABLES = List.of("trades", "alerts", "halts", "one_alert");
  private static final int RUNS = 9;

  private ArrowBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    String rows = arguments.length > 0 ? arguments[0] : "1000000";
    Workload workload = Workload.read("range-aggregates", Map.of("n", rows, "seed", "1"));
    workload.cases().keySet().removeIf(name -> arguments.length > 1 && !name.matches(arguments[1]));
    List<VectorSchemaRoot> roots = new ArrayList<>();
    try (BufferAllocator allocator = new RootAllocator();
        Rangefold own = Rangefold.open();
        Rangefold arrow = Rangefold.open()) {
      workload.setup().forEach(own::execute);
      for (String table : TABLES) {
        VectorSchemaRoot root = export(own, table, allocator);
        roots.add(root);
        arrow.register(table, TableData.of(root));
      }
      System.out.println("| Case | Own tables, ms | Arrow, ms | Ratio |\n|---|--:|--:|--:|");
      workload
          .cases()
          .keySet()
          .forEach(name -> compare(name, workload.statement(name), own, arrow));
      roots.forEach(VectorSchemaRoot::close);
    }
  }

  private static VectorSchemaRoot export(Rangefold db, String table, BufferAllocator allocator)
      throws IOException {
    try (ArrowReader reader = db.query("SELECT * FROM " + table).toArrow(allocator)) {
      VectorSchemaRoot whole =
          VectorSchemaRoot.create(reader.getVectorSchemaRoot().getSchema(), allocator);
      whole.allocateNew();
      while (reader.loadNextBatch()) {
        VectorSchemaRootAppender.append(whole, reader.getVectorSchemaRoot());
      }
      return whole;
    }
  }

  /** The two take turns, so that neither gains from the other's warming up. */
  private static void compare(String name, String sql, Rangefold own, Rangefold arrow) {
    double[] ownMillis = new double[RUNS];
    double[] arrowMillis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      ownMillis[run] = time(own, sql);
      arrowMillis[run] = time(arrow, sql);
    }
    Arrays.sort(ownMillis);
    Arrays.sort(arrowMillis);
    double base = ownMillis[RUNS / 2];
    double measured = arrowMillis[RUNS / 2];
    System.out.printf(
        Locale.ROOT, "| %s | %.1f | %.1f | %.2f |%n", name, base, measured, measured / base);
  }

  private static double time(Rangefold db, String sql) {
    long start = System.nanoTime();
    db.execute(sql);
    return (System.nanoTime() - start) / 1e6;
  }
}
