package io.rangefold.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random window queries give DuckDB's answers. {@code -Dqueries} and {@code -Dseed} vary them. */
class WindowDifferentialTest {
  private static final String TABLE =
      """
      CREATE TABLE t AS
      SELECT i AS id, x % 3 AS p, NULLIF(x % 41, 7) - 20 AS n, NULLIF(x % 13, 2) AS v,
             CAST(NULLIF(x % 59, 1) AS DOUBLE) / 4 AS f,
             CAST(NULLIF(x % 97, 3) * 0.25 AS DECIMAL(24, 2)) AS wide,
             's' || CAST(NULLIF(x % 11, 0) AS VARCHAR) AS s,
             DATE '2024-01-20' + CAST(NULLIF(x % 83, 5) AS INTEGER) AS d,
             TIMESTAMP '2024-02-01 00:00:00' + NULLIF(x % 601, 9) * INTERVAL '1' HOUR AS ts
      FROM (SELECT i, (CAST(i AS BIGINT) * i * 48271) % 1000003 AS x
            FROM generate_series(1, 150) AS g(i)) AS noise
      """;

  private final Random random = new Random(Long.getLong("seed", 1));

  @Test
  void randomWindowsMatchDuckDb() throws SQLException {
    try (Connection ours = DriverManager.getConnection("jdbc:rangefold:");
        Connection theirs = DriverManager.getConnection("jdbc:duckdb:");
        Statement rangefold = ours.createStatement();
        Statement duckDb = theirs.createStatement()) {
      rangefold.execute(TABLE);
      duckDb.execute(TABLE);
      for (int i = 0; i < Integer.getInteger("queries", 100); i++) {
        String sql = query();
        assertThat(rows(rangefold, sql)).as(sql).containsExactlyElementsOf(rows(duckDb, sql));
      }
    }
  }

  private String query() {
    if (random.nextInt(10) == 0) {
      return "SELECT id, %s() OVER (%s ORDER BY %s, id) AS r FROM t QUALIFY r %s %d ORDER BY id"
          .formatted(
              any("ROW_NUMBER", "RANK"),
              partition(),
              key(any("n", "s", "f")),
              any("<", "<=", "="),
              random.nextInt(5));
    }
    return "SELECT id, %s, %s FROM t ORDER BY id".formatted(call(), call());
  }

  /** A function that tells peers apart gets an order without any. */
  private String call() {
    String column = any("n", "f", "wide", "d", "ts", "s");
    String over = " OVER (" + partition() + " ORDER BY " + key(column);
    String unique = over + ", id " + frame("ROWS", "id") + ")";
    return switch (random.nextInt(6)) {
      case 0 -> any("RANK()", "DENSE_RANK()", "PERCENT_RANK()", "CUME_DIST()") + over + ")";
      case 1 ->
          any("ROW_NUMBER()", "NTILE(7)", "LAG(s)", "LEAD(v, 3, -1)", "LAG(d, 2 IGNORE NULLS)")
              + over
              + ", id)";
      case 2 ->
          any("FIRST_VALUE(s", "LAST_VALUE(wide", "NTH_VALUE(v, 3")
              + any(")", " IGNORE NULLS)")
              + unique;
      case 3 -> (random.nextInt(5) == 0 ? "STRING_AGG(s, '-')" : aggregate()) + unique;
      default ->
          aggregate()
              + over
              + " "
              + frame(column.equals("s") ? "GROUPS" : any("RANGE", "GROUPS"), column)
              + ")";
    };
  }

  private String aggregate() {
    return any(
            "COUNT(*)",
            "COUNT(v)",
            "SUM(v)",
            "SUM(f)",
            "SUM(wide)",
            "AVG(n)",
            "MIN(s)",
            "MAX(f)",
            "SUM(2)",
            "VAR_POP(v)",
            "MEDIAN(f)",
            "QUANTILE_CONT(v, 0.25)",
            "COUNT(DISTINCT s)",
            "SUM(DISTINCT v)",
            "ARG_MAX(id, id * 7 % 151)",
            "BOOL_OR(v > 10)")
        + any("", "", " FILTER (WHERE n > 0)");
  }

  private String partition() {
    return any("", "PARTITION BY p", "PARTITION BY s, p");
  }

  private String key(String column) {
    return column + any("", " DESC") + any(" NULLS FIRST", " NULLS LAST");
  }

  private String frame(String unit, String column) {
    int start = random.nextInt(4);
    return "%s BETWEEN %s AND %s %s"
        .formatted(
            unit,
            edge(start, unit, column),
            edge(random.nextInt(Math.max(1, start), 5), unit, column),
            any("", "", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"));
  }

  private String edge(int kind, String unit, String column) {
    String offset = any("0", "1", "3", "20");
    if (unit.equals("RANGE") && (column.equals("d") || column.equals("ts"))) {
      offset = "INTERVAL '" + any("1 month", "3 days", "36 hours", "0 days") + "'";
    }
    return List.of(
            "UNBOUNDED PRECEDING",
            offset + " PRECEDING",
            "CURRENT ROW",
            offset + " FOLLOWING",
            "UNBOUNDED FOLLOWING")
        .get(kind);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<List<String>> rows(Statement statement, String sql) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(
              result.getObject(i) instanceof Number number ? rounded(number) : result.getString(i));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The offset keeps round numbers away from the point at which rounding tips. */
  private static String rounded(Number number) {
    return BigDecimal.valueOf(number.doubleValue() + Math.PI).round(new MathContext(9)).toString();
  }
}
