package io.rangefold.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** SQL as large as programs generate it is answered, and what is larger still is refused. */
class LargeSqlTest {
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void createTable() throws SQLException {
    connection = DriverManager.getConnection("jdbc:rangefold:");
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t AS SELECT i, i::TEXT AS s FROM generate_series(1, 100) g(i)");
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void inListOfTenThousand() throws SQLException {
    assertThat(count("t WHERE i IN (" + join(10_000, ", ", n -> "" + 2 * n) + ")")).isEqualTo(50);
    assertThat(count("t WHERE s NOT IN (" + join(10_000, ", ", n -> "'" + 4 * n + "'") + ")"))
        .isEqualTo(75);
  }

  @Test
  void thousandTermsOfOr() throws SQLException {
    assertThat(count("t WHERE " + join(1000, " OR ", n -> "i = " + 5 * n))).isEqualTo(20);
    assertThat(count("t WHERE " + join(1000, " OR ", n -> "i > " + n + " AND s = '" + 2 * n + "'")))
        .isEqualTo(50);
  }

  @Test
  void thousandColumns() throws SQLException {
    statement.execute(
        "CREATE TABLE w AS SELECT " + join(1000, ", ", n -> "i + " + n + " c" + n) + " FROM t");
    assertThat(first("SELECT " + join(1000, " + ", n -> "c" + n) + " FROM w WHERE c1 = 2"))
        .isEqualTo(501_500);
    assertThat(first("SELECT " + join(1000, ", ", n -> "max(c" + n + ")") + " FROM w"))
        .isEqualTo(101);
  }

  @Test
  void tenThousandRowsOfValues() throws SQLException {
    String rows =
        join(10_000, ", ", n -> "(CAST(" + n + " AS BIGINT) + 1, CAST('" + n + "' AS VARCHAR(9)))");
    assertThat(statement.executeUpdate("INSERT INTO t VALUES " + rows)).isEqualTo(10_000);
    assertThat(count("(VALUES " + rows + ") v(a, b) WHERE a = b::INT + 1")).isEqualTo(10_000);
  }

  @Test
  void valuesThatAreNoLiterals() throws SQLException {
    String rows = join(10_000, ", ", n -> "(" + n + ", INTERVAL '" + n + "' DAY, now())");
    assertThat(count("(VALUES " + rows + ") v(a, b, c) WHERE b = a * INTERVAL 1 DAY AND c = now()"))
        .isEqualTo(10_000);
  }

  @Test
  void thousandBranchesOfUnionAndOfCase() throws SQLException {
    assertThat(count("(" + join(1000, " UNION ALL ", n -> "SELECT " + n) + ")")).isEqualTo(1000);
    String branches = join(1000, " ", n -> "WHEN " + n + " THEN " + 2 * n);
    assertThat(first("SELECT sum(CASE i " + branches + " END) FROM t")).isEqualTo(10_100);
  }

  @Test
  void twentyWayJoin() throws SQLException {
    String joins = join(19, " ", n -> "JOIN t t%d ON t%d.i = t%d.i + 1".formatted(n, n, n - 1));
    assertThat(count("t t0 " + joins)).isEqualTo(81);
  }

  @Test
  void nestingUpToTheLimit() throws SQLException {
    assertThat(count("(SELECT i + 1 AS i FROM ".repeat(190) + "t" + ")".repeat(190)))
        .isEqualTo(100);
    assertThat(first("SELECT " + "abs(".repeat(190) + "i" + ")".repeat(190) + " FROM t"))
        .isEqualTo(1);
  }

  @Test
  void whatIsPastALimitIsRefused() {
    assertRefused("SELECT " + join(3000, " + ", n -> "i") + " FROM t", "2000 operators");
    assertRefused("SELECT " + join(10_001, ", ", n -> "i") + " FROM t", "10000 columns");
    assertRefused("SELECT 1 FROM t GROUP BY CUBE (" + join(30, ", ", n -> "i") + ")", "4096 group");
    String doubling =
        IntStream.range(0, 30)
            .mapToObj(n -> "a%1$d + a%1$d AS a%2$d".formatted(n, n + 1))
            .collect(Collectors.joining(", "));
    assertRefused("SELECT i AS a0, " + doubling + " FROM t", "1000000");
    assertRefused("SELECT '" + "x".repeat(16_000_000) + "'", "16000000 characters");
  }

  @Test
  void viewsThatDoubleAtEachLevelAreRefused() throws SQLException {
    // Replacing them from the top down spares each definition the expansion of those below.
    for (int level = 0; level <= 40; level++) {
      statement.execute("CREATE VIEW v" + level + " AS SELECT 1 AS n");
    }
    for (int level = 0; level < 40; level++) {
      statement.execute(
          "CREATE OR REPLACE VIEW v%d AS TABLE v%d UNION ALL TABLE v%2$d"
              .formatted(level, level + 1));
    }
    assertRefused("TABLE v0", "10000 uses of views");
  }

  @Test
  void correlatedWithItemsThatDoubleAreRefused() {
    String items = join(40, ", ", n -> "c%d AS (TABLE c%d UNION TABLE c%2$d)".formatted(n, n - 1));
    assertRefused(
        "SELECT (WITH c0 AS (SELECT i), " + items + " TABLE c40) FROM t", "50000 queries");
  }

  private void assertRefused(String sql, String limit) {
    assertThatThrownBy(() -> statement.execute(sql))
        .hasMessageContaining(limit)
        .extracting(error -> ((SQLException) error).getSQLState())
        .isEqualTo("54000");
  }

  private long count(String from) throws SQLException {
    return first("SELECT count(*) FROM " + from);
  }

  private long first(String sql) throws SQLException {
    try (ResultSet rows = statement.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }

  private static String join(int count, String separator, IntFunction<String> part) {
    return IntStream.rangeClosed(1, count).mapToObj(part).collect(Collectors.joining(separator));
  }
}
