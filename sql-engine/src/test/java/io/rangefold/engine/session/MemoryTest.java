package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.statement.Outcome;
import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.column.Batch;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.memory.MemoryPool;
import io.rangefold.runtime.type.DataType;
import io.rangefold.runtime.value.Values;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  static final String CREATE =
      "CREATE TABLE t AS SELECT i * 7919 % 10007 AS k, 'v' || CAST(i % 50 AS VARCHAR) AS s, i FROM range(10000) AS r(i)";
  private static final String ENDLESS =
      "WITH RECURSIVE r(n) AS (SELECT CAST(1 AS BIGINT) UNION SELECT n + 1 FROM r) SELECT count(*) FROM r";

  private final MemoryPool pool = new MemoryPool(1 << 28);

  @Test
  void droppingRollingBackAndClosingEachFreeTheirTables() {
    Database database = new Database("", pool);
    Session session = database.connect(DEFAULTS);
    run(session, CREATE);
    long oneTable = pool.used();
    assertThat(oneTable).isPositive();

    run(session, "BEGIN");
    run(session, "UPDATE t SET k = 0 - k");
    assertThat(pool.used()).isGreaterThan(oneTable);
    run(session, "ROLLBACK");
    assertThat(pool.used()).isEqualTo(oneTable);

    run(session, "CREATE TEMPORARY TABLE u AS SELECT * FROM t");
    Outcome unread = session.execute("SELECT * FROM t ORDER BY k", new Cancellation());
    session.close();
    assertThat(pool.used()).isEqualTo(oneTable);
    assertFails(ErrorCode.CANCELLED, ((Rows) unread)::next);

    run(database.connect(DEFAULTS), "DROP TABLE t");
    assertThat(pool.used()).isZero();
  }

  @Test
  void rowsThatOnlyAResultOrATransactionStillSeesAreCounted() {
    try (Database database = new Database("", pool)) {
      Session writer = database.connect(DEFAULTS);
      Session reader = database.connect(DEFAULTS);
      run(writer, CREATE);
      long oneTable = pool.used();

      run(reader, "BEGIN");
      run(writer, "ALTER TABLE t RENAME TO u");
      assertThat(pool.used()).isEqualTo(oneTable);
      run(writer, "UPDATE u SET k = k + 1");
      assertThat(pool.used()).isStrictlyBetween(oneTable, 2 * oneTable);
      run(reader, "ROLLBACK");
      assertThat(pool.used()).isEqualTo(oneTable);

      Rows open = (Rows) reader.execute("SELECT * FROM u", new Cancellation());
      run(writer, "DROP TABLE u");
      assertThat(pool.used()).isGreaterThanOrEqualTo(oneTable);
      open.close();
      assertThat(pool.used()).isZero();
    }
  }

  @Test
  void aSmallResultThatIsLeftOpenHoldsNothing() {
    try (Database database = new Database("", pool)) {
      Session session = database.connect(DEFAULTS);
      run(session, CREATE);
      Outcome open = session.execute("SELECT count(*), max(s) FROM t", new Cancellation());
      run(session, "DROP TABLE t");

      assertThat(pool.used()).isZero();
      assertThat(Sql.text(open)).isEqualTo("10000,v9");
    }
  }

  @Test
  void anUpdateNeedsRoomOnlyForTheColumnsThatItWrites() {
    try (Session session =
        Session.open("", Settings.of(Map.of("memory_limit", "12MB", "threads", "2")))) {
      run(
          session,
          "CREATE TABLE t AS SELECT i, i % 100 AS k, 'v' || i % 7 AS s FROM range(1000000) r(i)");

      assertThat(run(session, "UPDATE t SET k = k + i % 3, s = s || '!' WHERE i % 10 > 0"))
          .isEqualTo("900000");
      assertThat(
              run(
                  session,
                  "SELECT count(*) FROM t WHERE (k, s) = (i % 100 + i % 3, 'v' || i % 7 || '!')"))
          .isEqualTo("900000");
      assertThat(run(session, "SELECT count(*) FROM t WHERE (k, s) = (i % 100, 'v' || i % 7)"))
          .isEqualTo("100000");
    }
  }

  @Test
  void anAbandonedDatabaseGivesItsMemoryBack() throws InterruptedException {
    abandon();
    for (int i = 0; i < 200 && pool.used() > 0; i++) {
      System.gc();
      Thread.sleep(10);
    }

    assertThat(pool.used()).isZero();
  }

  @Test
  void aStatementWhoseTreesWouldOutgrowTheLimitIsRefusedBeforeItIsParsed() {
    try (Session session = Session.open("", Settings.of(Map.of("memory_limit", "64MB")))) {
      assertFails(
          ErrorCode.OUT_OF_MEMORY, () -> run(session, "VALUES (0)" + ", (1)".repeat(1_000_000)));
      assertThat(run(session, "SELECT length('" + "1, ".repeat(1_000_000) + "')"))
          .isEqualTo("3000000");
    }
  }

  @Test
  void aTableOrARecursionThatOutgrowsTheLimitIsRefusedByName() {
    try (Session session = Session.open("", Settings.of(Map.of("memory_limit", "4MB")))) {
      assertFails(
          ErrorCode.OUT_OF_MEMORY,
          () -> run(session, "CREATE TABLE t AS SELECT random() AS x FROM range(100000000)"));
      assertFails(ErrorCode.OUT_OF_MEMORY, () -> run(session, ENDLESS));
      assertThat(session.database().pool().used()).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "range(1500) r(n)",
        "numbers",
        "(SELECT CAST(n AS VARCHAR) AS n FROM numbers)",
        "texts"
      })
  void longTextsStreamInFewRowsAtATime(String from) {
    try (Session session =
        Session.open("", Settings.of(Map.of("memory_limit", "64MB", "threads", "2")))) {
      run(session, "CREATE TABLE numbers AS FROM range(1500) r(n)");
      run(session, "CREATE TABLE texts AS SELECT CAST(n % 400 AS VARCHAR) AS n FROM numbers");
      String sql =
          "SELECT n || '!', repeat(lpad(CAST(n AS VARCHAR), 4, '0'), 25000), CAST(n AS BIGINT) + 1 FROM "
              + from;
      int seen = 0;
      try (Rows rows = (Rows) session.execute(sql, new Cancellation())) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          for (int row = 0; row < batch.rows(); row++, seen++) {
            long n = from.equals("texts") ? seen % 400 : seen;
            assertThat(Values.get(DataType.VARCHAR, batch.column(0), row)).isEqualTo(n + "!");
            assertThat((String) Values.get(DataType.VARCHAR, batch.column(1), row))
                .hasSize(100_000)
                .endsWith("%04d".formatted(n));
            assertThat(Values.get(DataType.BIGINT, batch.column(2), row)).isEqualTo(n + 1);
          }
        }
      }
      assertThat(seen).isEqualTo(1500);
    }
  }

  @Test
  void theSetsOfAWideCubeShareTheBudget() {
    try (Session session =
        Session.open("", Settings.of(Map.of("memory_limit", "32MB", "threads", "2")))) {
      run(session, "CREATE TABLE t AS SELECT i * 7919 AS i FROM range(10000) r(i)");
      String cube =
          "SELECT count(*) AS n FROM t GROUP BY CUBE (i, i + 1, i + 2, i + 3, i + 4, i + 5, i + 6)";
      assertThat(run(session, "SELECT count(*), sum(n) FROM (" + cube + ")"))
          .isEqualTo("1270001,1280000");
    }
  }

  @Test
  void aTimeoutStopsARunawayRecursionAndFreesIt() {
    try (Database database = new Database("", pool)) {
      Cancellation cancellation = new Cancellation();
      var timer = cancellation.cancelAfter(Duration.ofMillis(200));

      assertFails(
          ErrorCode.TIMED_OUT, () -> run(database.connect(DEFAULTS), cancellation, ENDLESS));
      assertThat(timer.cancel(false)).isFalse();
      assertThat(pool.used()).isZero();
    }
  }

  private void abandon() {
    Session session = new Database("", pool).connect(DEFAULTS);
    run(session, CREATE);
    run(session, "CREATE TEMPORARY TABLE u AS SELECT * FROM t");
    session.execute("SELECT * FROM t ORDER BY k", new Cancellation());
    assertThat(pool.used()).isPositive();
  }
}
