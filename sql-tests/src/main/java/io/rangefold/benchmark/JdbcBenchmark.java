package io.rangefold.benchmark;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Times Rangefold's JDBC driver beside DuckDB's: fetching, batches and a small prepared query. The
 * one optional argument is a regular expression that chooses cases.
 */
public final class JdbcBenchmark {
  private static final int FETCH_ROWS = 5_000_000;
  private static final int BATCH_ROWS = 1_000_000;
  private static final int LOOKUPS = 5_000;
  private static final int RUNS = 5;

  /** Work that takes longer is not repeated. */
  private static final double SLOW_MILLIS = 10_000;

  /** Returns a checksum, which both drivers must agree on. */
  private interface Work {
    long run(Connection connection) throws SQLException;
  }

  private record Case(String name, String setup, Work work) {}

  private record Timing(double millis, long checksum) {}

  private static final List<Case> CASES =
      List.of(
          new Case("fetch_primitives", table(FETCH_ROWS), JdbcBenchmark::fetchPrimitives),
          new Case("fetch_mixed", table(FETCH_ROWS), JdbcBenchmark::fetchMixed),
          new Case("fetch_objects", table(FETCH_ROWS), JdbcBenchmark::fetchObjects),
          new Case("prepared_query", table(1000), JdbcBenchmark::lookUp),
          new Case("execute_batch", table(1), JdbcBenchmark::insertBatch));

  private JdbcBenchmark() {}

  public static void main(String[] arguments) throws SQLException {
    System.out.printf("| Case | Rangefold, ms | DuckDB, ms | Speed-up |%n|---|--:|--:|--:|%n");
    for (Case each : CASES) {
      if (arguments.length == 0 || each.name.matches(arguments[0])) {
        Timing ours = time(Contender.RANGEFOLD, each);
        Timing theirs = time(Contender.DUCKDB, each);
        if (ours.checksum != theirs.checksum) {
          throw new IllegalStateException("The answers to " + each.name + " differ");
        }
        System.out.printf(
            Locale.ROOT,
            "| %s | %.1f | %.1f | %.1fx |%n",
            each.name,
            ours.millis,
            theirs.millis,
            theirs.millis / ours.millis);
      }
    }
  }

  private static Timing time(String url, Case each) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(each.setup);
      List<Double> times = new ArrayList<>();
      long checksum;
      do {
        long start = System.nanoTime();
        checksum = each.work.run(connection);
        times.add((System.nanoTime() - start) / 1e6);
      } while (times.size() < RUNS && times.get(0) < SLOW_MILLIS);
      return new Timing(Contender.median(times), checksum);
    }
  }

  private static String table(int rows) {
    return """
        CREATE TABLE t AS
        SELECT CAST(i AS BIGINT) AS id, CAST(NULLIF(i * 7 %% 1000, 5) AS INTEGER) AS qty,
               CAST(i AS DOUBLE) / 8 AS price, CAST(i %% 100000 * 0.01 AS DECIMAL(12, 2)) AS amount,
               'venue-' || CAST(i %% 12 AS VARCHAR) AS venue, 'order-' || CAST(i AS VARCHAR) AS reference,
               TIMESTAMP '2026-01-01 00:00:00' + i * INTERVAL '1' SECOND AS ts, i %% 3 = 0 AS filled
        FROM generate_series(1, %d) AS g(i)"""
        .formatted(rows);
  }

  private static long fetchPrimitives(Connection connection) throws SQLException {
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT id, qty, price, filled FROM t")) {
      while (rows.next()) {
        sum +=
            rows.getLong(1)
                + rows.getInt(2)
                + (long) rows.getDouble(3)
                + (rows.getBoolean(4) ? 1 : 0);
      }
    }
    return sum;
  }

  private static long fetchMixed(Connection connection) throws SQLException {
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM t")) {
      while (rows.next()) {
        sum +=
            rows.getLong(1)
                + rows.getInt(2)
                + (long) rows.getDouble(3)
                + rows.getBigDecimal(4).signum();
        sum += rows.getString(5).length() + rows.getString(6).length();
        sum += rows.getTimestamp(7).toInstant().getEpochSecond() + (rows.getBoolean(8) ? 1 : 0);
      }
    }
    return sum;
  }

  private static long fetchObjects(Connection connection) throws SQLException {
    long sum = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT * FROM t")) {
      int width = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        for (int column = 1; column <= width; column++) {
          sum += Objects.hashCode(rows.getObject(column));
        }
      }
    }
    return sum;
  }

  private static long lookUp(Connection connection) throws SQLException {
    long sum = 0;
    try (PreparedStatement query =
        connection.prepareStatement("SELECT venue, SUM(qty) FROM t WHERE id > ? GROUP BY venue")) {
      for (int i = 0; i < LOOKUPS; i++) {
        query.setLong(1, i % 1000);
        try (ResultSet rows = query.executeQuery()) {
          while (rows.next()) {
            sum += rows.getString(1).length() + rows.getLong(2);
          }
        }
      }
    }
    return sum;
  }

  /** One transaction, which spares DuckDB a commit for each row. */
  private static long insertBatch(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO t (id, price, amount, reference) VALUES (?, ?, ?, ?)")) {
      for (int i = 0; i < BATCH_ROWS; i++) {
        insert.setLong(1, i);
        insert.setDouble(2, i / 8.0);
        insert.setBigDecimal(3, BigDecimal.valueOf(i, 2));
        insert.setString(4, "order-" + i);
        insert.addBatch();
      }
      long inserted = Arrays.stream(insert.executeBatch()).sum();
      connection.commit();
      return inserted;
    }
  }
}
