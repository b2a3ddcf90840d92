package io.rangefold.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariDataSource;
import io.rangefold.Rangefold;
import io.rangefold.Result;
import io.rangefold.Row;
import io.rangefold.TableData;
import io.rangefold.runtime.error.RangefoldException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Tables of a real PostgreSQL, which {@code .ci/with-postgres} starts. They are all temporary. */
@Timeout(120)
class PostgresTest {
  private static final String URL = System.getenv("RANGEFOLD_POSTGRES_URL");
  private static final String SKIPPED =
      "PostgresTest is skipped: RANGEFOLD_POSTGRES_URL names no server. Run it through .ci/with-postgres.";

  private Connection postgres;
  private WatchedSource source;
  private Connection local;
  private Rangefold db;

  @BeforeAll
  static void sayIfSkipped() {
    if (URL == null) {
      System.err.println(SKIPPED);
    }
  }

  @BeforeEach
  void connect() throws SQLException {
    assumeTrue(URL != null, SKIPPED);
    postgres = DriverManager.getConnection(URL);
    source = new WatchedSource(postgres);
    local = DriverManager.getConnection("jdbc:rangefold:");
    db = local.unwrap(Rangefold.class);
  }

  @AfterEach
  void theConnectionIsAsItWas() throws SQLException {
    if (URL != null) {
      try (Connection remote = postgres;
          Connection own = local) {
        assertThat(own.isClosed()).isFalse();
        assertThat(source.lent).hasValue(0);
        assertThat(remote.getAutoCommit()).isTrue();
        assertThat(transactionState()).isEqualTo(TransactionState.IDLE);
        assertThat(remote.isValid(0)).isTrue();
      }
    }
  }

  private TransactionState transactionState() throws SQLException {
    return postgres.unwrap(BaseConnection.class).getTransactionState();
  }

  private void remote(String sql) throws SQLException {
    try (Statement statement = postgres.createStatement()) {
      statement.execute(sql);
    }
  }

  private void register(String query, Object... parameters) {
    db.register("t", TableData.ofQuery(source, query, parameters));
  }

  private List<String> rows(String sql, Object... parameters) {
    return db.query(sql, parameters).stream().map(Row::toString).toList();
  }

  @Test
  void everyTypeArrivesExactlyInTextAndInBinary() throws SQLException {
    remote(
        """
        CREATE TYPE pg_temp.mood AS ENUM ('sad', 'glad');
        CREATE TEMP TABLE t (a serial, b bool, c int2, d int8, e float4, f float8, g numeric(30, 2), h numeric,
          i char(5), j bytea, k date, l time, m timestamp, n timestamptz, o uuid, p jsonb, q int4[], r text[],
          s numeric(4, 1)[], t timestamptz[], u pg_temp.mood, v inet, w interval, x numeric(2, -3), y bit(1));
        INSERT INTO t VALUES (1, true, -2, 9223372036854775807, 0.1, 'NaN', 1234567890123456789012345678.91, 1.5,
          'é', '\\x0001', '0044-03-15 BC', '23:59:59.999999', '1500-02-28 01:02:03.000001', 'infinity',
          'f0000000-0000-0000-8000-00000000000a', '{"a":[1]}', '{1,NULL}', '{"a,b","NULL",NULL}', '{1.25}',
          '{"1900-01-01 00:00+01"}', 'glad', '10.0.0.1', '1 day', 12345, '1');
        INSERT INTO t (a, m, q) VALUES (2, 'infinity', '{}')""");
    db.register("t", TableData.ofTable(source, "t"));

    assertThat(db.query("FROM t LIMIT 0").columns().stream().map(Result.Column::sqlType))
        .containsExactly(
            ("INTEGER;BOOLEAN;SMALLINT;BIGINT;REAL;DOUBLE;DECIMAL(30, 2);DECIMAL(38, 9);VARCHAR;VARBINARY;DATE;TIME;"
                    + "TIMESTAMP;TIMESTAMPTZ;UUID;JSON;INTEGER[];VARCHAR[];DECIMAL(4, 1)[];TIMESTAMPTZ[];VARCHAR;"
                    + "VARCHAR;VARCHAR;DECIMAL(38, 9);VARCHAR")
                .split(";"));
    // The driver changes to the binary protocol once it has run a statement five times.
    for (int run = 0; run < 7; run++) {
      assertThat(rows("FROM t ORDER BY a"))
          .containsExactly(
              """
              [a=1, b=true, c=-2, d=9223372036854775807, e=0.1, f=NaN, g=1234567890123456789012345678.91, \
              h=1.500000000, i=é, j=\\x0001, k=0044-03-15 BC, l=23:59:59.999999, m=1500-02-28 01:02:03.000001, \
              n=infinity, o=f0000000-0000-0000-8000-00000000000a, p={"a": [1]}, q=[1, NULL], r=['a,b', 'NULL', NULL], \
              s=[1.3], t=['1899-12-31 23:00:00+00'], u=glad, v=10.0.0.1, w=1 day, x=12000.000000000, y=1]""",
              """
              [a=2, b=null, c=null, d=null, e=null, f=null, g=null, h=null, i=null, j=null, k=null, l=null, \
              m=infinity, n=null, o=null, p=null, q=[], r=null, s=null, t=null, u=null, v=null, w=null, x=null, y=null]""");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "round(1 / 3.0::numeric(50, 40), 40)",
        "'NaN'::numeric",
        "1e40",
        "ARRAY[['a'], ['b']]",
        "'24:00'::time",
        "'294276-01-01'::timestamp"
      })
  void aValueThatDoesNotFitNamesItsColumnIfItIsUsed(String value) {
    register("SELECT 1 AS fine, " + value + " AS odd");
    assertThat(rows("SELECT fine FROM t")).containsExactly("[fine=1]");
    assertThatThrownBy(() -> rows("FROM t")).hasMessageContaining("column \"odd\"");
  }

  @Test
  void theFirstRowsChooseTheScaleOfANumericThatDeclaresNone() {
    register(
        """
        SELECT SUM(n * 0.25) AS total, AVG(n) AS mean, 1 / 3.0 AS third, 1e30 AS huge
        FROM generate_series(1, ?) n""",
        4);
    assertThat(rows("FROM t WHERE third > 0.3"))
        .containsExactly(
            "[total=2.500000000, mean=2.50000000000000000000, third=0.33333333333333333333, huge=1"
                + "0".repeat(30)
                + "]");
    register(
        "SELECT CASE n WHEN 1001 THEN 1 / 3.0 ELSE n END AS late FROM generate_series(1, 1001) n");
    assertThatThrownBy(() -> rows("FROM t")).hasMessageContainingAll("\"late\"", "more digits");
  }

  @Test
  void aBooleanAndEqualitiesInEitherOrderAreSent() {
    register("SELECT n, n % 2 = 0 AS even FROM generate_series(1, 4) n");
    assertThat(rows("SELECT n FROM t WHERE even = true")).containsExactly("[n=2]", "[n=4]");
    assertThat(source.lastStatement()).endsWith("WHERE \"even\" = ?");
    assertThat(rows("SELECT n FROM t WHERE NOT even AND (? = n OR n = ?)", 1, 2))
        .containsExactly("[n=1]");
    assertThat(source.lastStatement()).contains("\"even\" = ?", "\"n\" IN (?, ?)");
  }

  @Test
  void onlyTheUsedColumnsAndSafeFiltersAreSentAsExplainSays() throws SQLException {
    remote(
        """
        CREATE TEMP TABLE "a""; b?" ("Id" int, "x""; --?" text, "select" date, unused text);
        INSERT INTO "a""; b?" VALUES (1, 'it''s', '2026-01-02'), (2, 'b', '2026-01-02'), (3, 'it''s', NULL)""");
    db.register("t", TableData.ofTable(source, "pg_temp", "a\"; b?"));
    String sql =
        """
        SELECT id + 1 AS n FROM t
        WHERE "x""; --?" IN (?, 'c') AND "x""; --?" > 'A' AND "select" >= DATE '2026-01-01' AND id % 2 = 1""";
    String sent =
        """
        SELECT "Id", "x""; --?", "select" FROM "pg_temp"."a""; b?" WHERE "x""; --?" IN (?, ?) AND "select" >= ?""";

    int described = source.statements.size();
    assertThat(rows("EXPLAIN " + sql, "it's"))
        .anyMatch(line -> line.contains("remote=(" + sent + ")"));
    assertThat(source.statements).hasSize(described);
    assertThat(rows(sql, "it's")).containsExactly("[n=2]");
    assertThat(source.lastStatement()).isEqualTo(sent);
    assertThat(rows("EXPLAIN ANALYZE " + sql, "it's")).anyMatch(line -> line.contains(sent));
    assertThat(rows("SELECT COUNT(*) AS n FROM t")).containsExactly("[n=3]");
    assertThat(source.lastStatement()).startsWith("SELECT 1 FROM");
  }

  @Test
  void aQueryKeepsItsOwnParametersCommentsAndLimit() {
    register(
        "WITH g AS (SELECT generate_series(1, ?) n) SELECT n FROM g ORDER BY n DESC LIMIT 3 -- last",
        10);
    assertThat(db.query("FROM t WHERE n < 10 ORDER BY n").toList(Integer.class))
        .containsExactly(8, 9);
    assertThat(source.lastStatement()).endsWith("WHERE \"n\" <= ?");
    register("SELECT 1 AS n;\n");
    assertThat(rows("SELECT a.n + b.n AS n FROM t a JOIN t b USING (n)")).containsExactly("[n=2]");
  }

  private static final Map<String, List<Object>> EDGE_VALUES =
      Map.ofEntries(
          Map.entry("i", List.of(0, 1, -32768, 40_000, 1.5, Long.MAX_VALUE)),
          Map.entry(
              "r", List.of(0.1f, 0.1, -0.0f, Float.NaN, Float.MIN_VALUE, Float.NEGATIVE_INFINITY)),
          Map.entry(
              "d", List.of(0.1, 0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE, 1)),
          Map.entry("n", List.of(new BigDecimal("1.50"), new BigDecimal("1.505"), -1, 1.5)),
          Map.entry("icu", List.of("a", "B", "é", "", "a ", "a\0")),
          Map.entry("nocase", List.of("a", "A", "B", "é")),
          Map.entry("padded", List.of("a", "a ", "a    ", "")),
          Map.entry("mood", List.of("sad", "glad", "other")),
          Map.entry("b", List.of(true, false)),
          Map.entry("u", List.of(new UUID(1, 1), new UUID(-1, 1), new UUID(1, -1))),
          Map.entry("clock", List.of(LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000))),
          Map.entry(
              "day",
              List.of(
                  LocalDate.of(1582, 10, 10),
                  LocalDate.of(0, 1, 1),
                  LocalDate.of(12000, 1, 1),
                  LocalDate.MAX,
                  LocalDate.MIN)),
          Map.entry(
              "ts",
              List.of(
                  LocalDateTime.of(2026, 3, 8, 2, 30),
                  LocalDateTime.of(2026, 3, 8, 3, 0, 0, 1),
                  LocalDateTime.MAX,
                  LocalDate.of(2026, 3, 8))),
          Map.entry(
              "at",
              List.of(
                  Instant.parse("2026-11-01T05:30:00Z"),
                  Instant.parse("1800-01-01T00:00:00Z"),
                  Instant.MIN,
                  LocalDateTime.of(2026, 11, 1, 14, 30))));

  /** The JVM, the other database and our connection each have a different time zone. */
  @Test
  void filtersKeepTheRowsThatTheyKeepInACopy() throws SQLException {
    remote(
        """
        SET TIME ZONE 'Australia/Lord_Howe';
        CREATE COLLATION pg_temp.nocase (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
        CREATE TYPE pg_temp.mood AS ENUM ('sad', 'glad');
        CREATE TEMP TABLE t (id serial, i int2, r float4, d float8, n numeric(5, 2), icu text COLLATE "und-x-icu",
          nocase varchar(3) COLLATE pg_temp.nocase, padded char(5), mood pg_temp.mood, b bool, u uuid, clock time,
          day date, ts timestamp, at timestamptz);
        INSERT INTO t VALUES
          (1, 0, 0.1, 0.1, 1.5, 'a', 'a', 'a', 'sad', true, '00000000-0000-0001-0000-000000000001', '00:00',
            '1582-10-10', '2026-03-08 02:30', '2026-11-01 05:30Z'),
          (2, 1, 'NaN', 'NaN', 1.51, 'B', 'A', '', 'glad', false, 'ffffffff-ffff-ffff-0000-000000000001', '12:00',
            'infinity', '2026-03-08 03:00', '2026-11-01 06:30Z'),
          (3, -32768, 0, '-0', -1, 'é', 'e', ' a', NULL, NULL, '00000000-0000-0001-ffff-ffffffffffff', '23:59:59.999999',
            '0001-01-01 BC', 'infinity', '-infinity'),
          (4, 2, '-inf', 'inf', 0, 'a ', 'é', 'B', NULL, NULL, NULL, NULL, '12000-01-01', '2026-03-08', '1800-01-01Z'),
          (5, NULL, 1e-45, 5e-324, NULL, '', 'b', NULL, NULL, NULL, NULL, NULL, '1582-10-04', NULL, NULL)""");
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      db.register("t", TableData.ofTable(source, "t"));
      db.execute("SET time_zone = 'Asia/Tokyo'; CREATE TABLE kept AS FROM t");
      compareRandomFilters();
    } finally {
      TimeZone.setDefault(before);
    }
    for (String column :
        List.of("i", "r", "d", "n", "icu", "nocase", "b", "u", "clock", "day", "ts", "at")) {
      assertThat(source.statements).anyMatch(sql -> sql.contains("WHERE \"" + column + '"'));
    }
  }

  private void compareRandomFilters() {
    Random random = new Random(Long.getLong("seed", 1));
    List<String> columns = EDGE_VALUES.keySet().stream().sorted().toList();
    List<String> tests =
        List.of("= ?", "< ?", ">= ?", "BETWEEN ? AND ?", "IN (?, ?)", "NOT IN (?, ?)");
    for (int i = 0; i < Integer.getInteger("queries", 300); i++) {
      String column = columns.get(i % columns.size());
      String test = tests.get(random.nextInt(tests.size()));
      List<Object> values = EDGE_VALUES.get(column);
      Object[] given = new Object[(int) test.chars().filter(c -> c == '?').count()];
      Arrays.setAll(
          given, j -> random.nextInt(12) == 0 ? null : values.get(random.nextInt(values.size())));
      String sql = "SELECT id FROM %s WHERE \"" + column + "\" " + test + " ORDER BY id";
      assertThat(rows(sql.formatted("t"), given))
          .as("%s %s", sql, Arrays.toString(given))
          .isEqualTo(rows(sql.formatted("kept"), given));
    }
  }

  @Test
  void rowsStreamSoThatALimitNeverReachesALateError() {
    db.register(
        "t",
        TableData.ofQuery(source, "SELECT 1 / (5000 - n) AS x FROM generate_series(1, 9000) n")
            .fetchSize(100));
    assertThat(rows("FROM t LIMIT 2")).hasSize(2);
    assertThat(source.lent).hasValue(0);
    db.execute("CREATE TABLE kept (x INT)");
    assertThatThrownBy(() -> db.execute("INSERT INTO kept FROM t"))
        .hasMessageContainingAll("22012", "division by zero");
    assertThat(db.execute("FROM kept")).isZero();
  }

  /** Row 1 waits within the execution, and row 5,000 within a later fetch. */
  @ParameterizedTest
  @ValueSource(ints = {1, 5000})
  void cancellingStopsTheOtherDatabase(int slowRow) throws Exception {
    register(
        "SELECT n, CASE n WHEN ? THEN pg_sleep(600)::text END AS s FROM generate_series(1, 9000) n",
        slowRow);
    int backend = postgres.unwrap(PGConnection.class).getBackendPID();
    try (Statement statement = local.createStatement()) {
      CompletableFuture<Throwable> failure =
          CompletableFuture.supplyAsync(
              () -> catchThrowable(() -> statement.execute("SELECT MAX(s) FROM t")));
      awaitSleep(backend);
      statement.cancel();
      assertThat(((SQLException) failure.get()).getSQLState()).isEqualTo("57014");
    }
  }

  private static void awaitSleep(int backend) throws SQLException, InterruptedException {
    try (Connection watcher = DriverManager.getConnection(URL);
        Statement statement = watcher.createStatement()) {
      while (!statement
          .executeQuery(
              "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND pid = " + backend)
          .next()) {
        Thread.sleep(5);
      }
    }
  }

  @Test
  void anInterruptEndsTheWaitForAPool() throws Exception {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(URL);
      pool.setMaximumPoolSize(1);
      pool.setConnectionTimeout(600_000);
      db.register("t", TableData.ofQuery(pool, "SELECT 1 AS n"));
      try (Connection taken = pool.getConnection()) {
        CompletableFuture<Throwable> failure = new CompletableFuture<>();
        Thread reader = new Thread(() -> failure.complete(catchThrowable(() -> rows("FROM t"))));
        reader.start();
        while (pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 0) {
          Thread.sleep(5);
        }
        reader.interrupt();
        assertThat(failure.get()).hasMessageContaining("cancelled");
        assertThat(taken.getAutoCommit()).isTrue();
      }
      assertThat(rows("FROM t")).containsExactly("[n=1]");
    }
  }

  @Test
  void aTransactionIsEndedOnlyIfTheScanBeganIt() throws SQLException {
    remote("CREATE TEMP TABLE t (n int)");
    postgres.setAutoCommit(false);
    db.register("t", TableData.ofTable(source, "t"));
    assertThat(rows("FROM t")).isEmpty();
    assertThat(transactionState()).isEqualTo(TransactionState.IDLE);

    remote("INSERT INTO t VALUES (1)");
    assertThat(rows("FROM t")).hasSize(1);
    assertThat(rows("FROM t")).hasSize(1);
    assertThat(postgres.getAutoCommit()).isFalse();
    postgres.rollback();
    assertThat(rows("FROM t")).isEmpty();
    postgres.setAutoCommit(true);
  }

  @Test
  void aMissingTableAndAChangedColumnAreNamed() throws SQLException {
    assertThatThrownBy(() -> TableData.ofTable(source, "Absent"))
        .hasMessageContaining("\"Absent\" does not exist");
    assertThatThrownBy(() -> register("SELECT 1 AS a, 2 AS a"))
        .hasMessageContaining("two columns \"a\"");
    remote("CREATE TEMP TABLE t AS SELECT 1 AS n");
    db.register("t", TableData.ofTable(source, "t"));
    remote("ALTER TABLE t ALTER n TYPE float8");
    assertThatThrownBy(() -> rows("FROM t"))
        .hasMessageContaining("\"n\" of the other database has changed");
  }

  @Test
  void aRefusedLoginShowsItsStateAndNoCredentials() {
    Throwable failure =
        catchThrowable(() -> TableData.ofTable(new DriverManagerDataSource(URL + "-wrong"), "t"));
    assertThat(failure).isInstanceOf(RangefoldException.class).hasMessageContaining("28P01");
    assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("-wrong", "jdbc:");
  }
}
