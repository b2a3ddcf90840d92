package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.statement.Outcome;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransactionTest {
  private static final String ALL = "SELECT k, v FROM t ORDER BY k";

  private final Database database = Database.open("transactions", DEFAULTS);
  private final Session one = database.connect(DEFAULTS);
  private final Session other = Session.open("transactions", DEFAULTS);

  @BeforeEach
  void create() {
    run(one, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    run(one, "INSERT INTO t VALUES (1, 10)");
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void aTransactionSeesOneSnapshotAndIsSeenOnlyOnceItCommits() {
    run(one, "BEGIN");
    run(one, "INSERT INTO t VALUES (2, 20)");
    run(other, "INSERT INTO t VALUES (3, 30)");

    assertThat(run(one, ALL)).isEqualTo("1,10;2,20");
    assertThat(run(other, ALL)).isEqualTo("1,10;3,30");
    one.commit();
    assertThat(run(other, ALL)).isEqualTo("1,10;2,20;3,30");
  }

  @Test
  void anUpdateKeepsRowsThatOthersAppendedMeanwhile() {
    one.setAutoCommit(false);
    run(one, "UPDATE t SET v = v + 1");
    run(other, "INSERT INTO t VALUES (3, 30)");
    one.setAutoCommit(true);

    assertThat(run(other, ALL)).isEqualTo("1,11;3,30");
  }

  @Test
  void theSecondOfTwoUpdatesConflictsAndLosesAllItsChanges() {
    run(one, "BEGIN");
    run(one, "CREATE TABLE side (x INTEGER)");
    run(one, "UPDATE t SET v = 1");
    run(other, "UPDATE t SET v = 2");

    assertFails(ErrorCode.WRITE_CONFLICT, one::commit);
    assertThat(one.inTransaction()).isFalse();
    assertThat(run(one, ALL)).isEqualTo("1,2");
    assertThat(run(one, "SHOW TABLES")).isEqualTo("t");
  }

  @Test
  void twoInsertsOfOneKeyConflict() {
    run(one, "BEGIN");
    run(one, "INSERT INTO t VALUES (2, 1)");
    run(other, "INSERT INTO t VALUES (2, 2)");

    assertFails(ErrorCode.WRITE_CONFLICT, one::commit);
    assertThat(run(one, ALL)).isEqualTo("1,10;2,2");
  }

  @Test
  void anOpenResultKeepsItsSnapshot() {
    run(one, "CREATE TABLE big AS SELECT * FROM range(100000)");
    Outcome open = one.execute("SELECT * FROM big", new Cancellation());
    run(other, "DROP TABLE big");

    assertThat(Sql.text(open)).startsWith("0;1;").endsWith(";99999");
  }

  @Test
  void temporaryTablesBelongToTheirSession() {
    run(one, "CREATE TEMPORARY TABLE t AS SELECT 5 AS k, 'mine' AS v");

    assertThat(run(one, ALL)).isEqualTo("5,mine");
    assertThat(run(other, ALL)).isEqualTo("1,10");
  }

  @Test
  void aNamedDatabaseOutlivesItsSessionsUntilShutdown() {
    one.close();
    assertThat(run(other, ALL)).isEqualTo("1,10");
    Session third = Session.open("transactions", DEFAULTS);
    run(other, "SHUTDOWN");

    assertFails(ErrorCode.CONNECTION_CLOSED, () -> run(third, ALL));
    try (Database fresh = Database.open("transactions", DEFAULTS)) {
      assertThat(fresh.connect(DEFAULTS).tables()).isEmpty();
    }
  }

  @Test
  void settingsAreCheckedWhenConnecting() {
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Settings.of(Map.of("thread", "1")));
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> Settings.of(Map.of("memory_limit", "lots")));
    Settings small = Settings.of(Map.of("memory_limit", "1.5 MiB", "user", "ignored"));

    assertThat(small.memoryLimit()).hasValue(1_572_864);
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> database.connect(small));
  }
}
