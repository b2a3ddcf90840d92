package io.rangefold.differential;

import static java.math.MathContext.DECIMAL128;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Folded sums of doubles that read both sides keep their error bounds, against exact arithmetic.
 */
class FoldAccuracyTest {
  private static final double SUM_BOUND = 8 * 0x1p-52;
  private static final double DECAY_BOUND = 1e-12;
  private static final int CHECKED_GROUPS = 4;

  /** Joins that take running states, a block table and a scan. */
  private static final int[] WINDOWS = {1_000_000_000, 300, 2};

  private record Row(BigDecimal w, BigDecimal x, BigDecimal k) {}

  private final List<Row> rows = new ArrayList<>();
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    statement = connection.createStatement();
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @Test
  void differencesOfZeroSumToZeroWhateverTheirWeights() throws SQLException {
    load(3_000, "EXP(-(i * 37 % 101) * 0.9e0) * (1 - 2 * (i % 2))", "101.37e0", "1772326923456789");
    for (String argument :
        List.of(
            "b.x - a.x",
            "b.w * (b.x - a.x) / a.x",
            "b.w * ABS(b.x - a.x)",
            "b.w * (a.k - b.k)",
            "b.w * POWER(a.k - b.k, 2)",
            "(b.x - a.x) * (b.w - a.w)",
            "b.w - LEAST(b.w, a.x)")) {
      for (int window : WINDOWS) {
        assertThat(sums(argument, window)).as(argument).containsOnly(0.0);
      }
    }
  }

  @Test
  void differencesInTheLastPlaceSurviveLargerWeightsOfZeros() throws SQLException {
    load(
        3_000,
        "CASE WHEN i % 7 = 3 THEN 1e-6 ELSE 1 END * EXP(-(i * 37 % 101) * 0.02e0)",
        "101.37e0 + CASE WHEN i % 7 = 3 THEN 2 ^ -46 ELSE 0 END",
        "1772326923456789012 + CASE WHEN i % 7 = 3 THEN 1 ELSE 0 END");
    check("b.x - a.x", SUM_BOUND, (a, b) -> b.x.subtract(a.x));
    check("b.w * (b.x - a.x)", SUM_BOUND, (a, b) -> b.w.multiply(b.x.subtract(a.x)));
    check("b.w * ABS(b.k - a.k)", SUM_BOUND, (a, b) -> b.w.multiply(b.k.subtract(a.k).abs()));
    check("POWER(b.x - a.x, 2)", SUM_BOUND, (a, b) -> b.x.subtract(a.x).pow(2));
    check("POWER(b.k - a.k, 2)", SUM_BOUND, (a, b) -> b.k.subtract(a.k).pow(2));
  }

  @Test
  void decayIsPreciseOverLongHistoriesOfLargeKeysAtAnyRate() throws SQLException {
    load(3_000, "(i * 37 % 101 - 30) * 0.37e0", "1e9 + i * 0.1e0", "1772326923456789012 + i * 997");
    for (double rate : new double[] {1e-19, 1e-6, 0.013, 0.69}) {
      BigDecimal exact = new BigDecimal(rate);
      check(
          "b.w * EXP((b.k - a.k - 7) * %s::DOUBLE)".formatted(rate),
          DECAY_BOUND,
          (a, b) ->
              b.w.multiply(exp(b.k.subtract(a.k).subtract(BigDecimal.valueOf(7)).multiply(exact))));
    }
    // The greatest term is near the least double, where an error in the rate counts the most.
    check(
        "b.w * EXP((b.k - a.k - 2000) / 3e0)",
        DECAY_BOUND,
        (a, b) -> {
          BigDecimal gap = b.k.subtract(a.k).subtract(BigDecimal.valueOf(2000));
          return b.w.multiply(exp(gap.divide(BigDecimal.valueOf(3), DECIMAL128)));
        });
    check(
        "EXP((b.x - a.x) * 50)",
        DECAY_BOUND,
        (a, b) -> exp(b.x.subtract(a.x).multiply(BigDecimal.valueOf(50))));
  }

  /** A power to within a few units in a double's last place, for an exponent of any precision. */
  private static BigDecimal exp(BigDecimal exponent) {
    double rough = exponent.doubleValue();
    double rest = exponent.subtract(new BigDecimal(rough)).doubleValue();
    return new BigDecimal(StrictMath.exp(rough) * (1 + rest));
  }

  private void load(int count, String weight, String value, String key) throws SQLException {
    statement.execute(
        "CREATE TABLE t AS SELECT i AS id, %s AS w, %s AS x, CAST(%s AS BIGINT) AS k FROM generate_series(0, %d) s(i)"
            .formatted(weight, value, key, count - 1));
    try (ResultSet table = statement.executeQuery("SELECT w, x, k FROM t ORDER BY id")) {
      while (table.next()) {
        rows.add(
            new Row(
                new BigDecimal(table.getDouble(1)),
                new BigDecimal(table.getDouble(2)),
                BigDecimal.valueOf(table.getLong(3))));
      }
    }
  }

  private void check(String argument, double bound, BiFunction<Row, Row, BigDecimal> term)
      throws SQLException {
    for (int window : WINDOWS) {
      List<Double> sums = sums(argument, window);
      for (int id = rows.size() - 1; id >= 0; id -= rows.size() / CHECKED_GROUPS) {
        BigDecimal total = BigDecimal.ZERO;
        double size = 0;
        for (Row match : rows.subList(Math.max(0, id - window), id + 1)) {
          BigDecimal value = term.apply(rows.get(id), match);
          total = total.add(value, DECIMAL128);
          size += Math.abs(value.doubleValue());
        }
        assertThat(total.subtract(new BigDecimal(sums.get(id))).abs().doubleValue())
            .as("error of SUM(%s) for row %d over %d rows", argument, id, window)
            .isLessThanOrEqualTo(bound * size);
      }
    }
  }

  private List<Double> sums(String argument, int window) throws SQLException {
    String sql =
        "SELECT SUM(%s) FROM t a JOIN t b ON b.id BETWEEN a.id - %d AND a.id GROUP BY a.id ORDER BY a.id"
            .formatted(argument, window);
    assertThat(column("EXPLAIN " + sql, String.class))
        .as(sql)
        .anyMatch(line -> line.contains("RangeAggregateJoin"));
    return column(sql, Double.class);
  }

  private <T> List<T> column(String sql, Class<T> type) throws SQLException {
    List<T> values = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        values.add(result.getObject(1, type));
      }
    }
    return values;
  }
}
