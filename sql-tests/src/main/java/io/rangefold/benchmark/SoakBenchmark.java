package io.rangefold.benchmark;

import io.rangefold.Rangefold;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Runs many different queries on one database, and prints what the JVM holds at intervals and after
 * the database is closed. Their expressions differ in shape, so most need new generated classes.
 *
 * <pre>SoakBenchmark [QUERIES]</pre>
 */
public final class SoakBenchmark {
  private static final int REPORTS = 10;
  private static final int DEPTH = 3;
  private static final double MEGABYTE = 1e6;
  private static final List<String> LEAVES = List.of("i", "k", "x", "length(s)");
  private static final List<String> OPERATIONS =
      List.of(
          "(%s + %s)",
          "(%s - abs(%s))",
          "greatest(%s, %s)",
          "coalesce(%s, %s)",
          "CASE WHEN k < 5 THEN %s ELSE %s END");

  /** Each takes an expression and a number that no other query has. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT %s FROM t WHERE i <> %d",
          "SELECT s, sum(%s) FROM t WHERE i <> %d GROUP BY s",
          "SELECT i FROM t ORDER BY %s + %d LIMIT 10",
          "SELECT sum(%s) OVER (PARTITION BY s ORDER BY i) + %d FROM t",
          "SELECT max(%s) + %d FROM t JOIN spans ON k = low",
          "SELECT low, sum(%s) + %d FROM spans JOIN t ON i BETWEEN low AND high GROUP BY low");

  private SoakBenchmark() {}

  public static void main(String[] arguments) {
    int queries = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 100_000;
    Random random = new Random(1);
    System.out.println("| Queries | Heap, MB | Metaspace, MB | Classes | Threads |");
    System.out.println("|--:|--:|--:|--:|--:|");
    try (Rangefold db = Rangefold.open()) {
      db.execute(
          """
          CREATE TABLE t AS SELECT i, nullif(i % 11, 0) AS k, i / 8e0 AS x, 's' || i % 13 AS s FROM range(5000) r(i);
          CREATE TABLE spans AS SELECT i AS low, 40 * i AS high FROM range(100) r(i)
          """);
      for (int done = 1; done <= queries; done++) {
        db.execute(pick(QUERIES, random).formatted(expression(DEPTH, random), done));
        if (done % Math.max(1, queries / REPORTS) == 0) {
          report(String.valueOf(done));
        }
      }
    }
    report("closed");
  }

  private static String expression(int depth, Random random) {
    return depth == 0
        ? pick(LEAVES, random)
        : pick(OPERATIONS, random)
            .formatted(expression(depth - 1, random), expression(random.nextInt(depth), random));
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static void report(String label) {
    ManagementFactory.getMemoryMXBean().gc();
    long metaspace = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      metaspace += pool.getName().equals("Metaspace") ? pool.getUsage().getUsed() : 0;
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %d | %d |%n",
        label,
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MEGABYTE,
        metaspace / MEGABYTE,
        ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
        ManagementFactory.getThreadMXBean().getThreadCount());
  }
}
