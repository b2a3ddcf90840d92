package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.memory.MemoryPool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Fails a statement's first reservation or spill write, then its second, and so on. */
class FaultInjectionTest {
  static final List<String> SPILLING =
      List.of(
          "SELECT s, count(DISTINCT k), sum(i) FROM t GROUP BY s ORDER BY s",
          "SELECT k FROM t ORDER BY s, k",
          "SELECT sum(a.i - b.i), max(b.s) FROM t a FULL JOIN t b ON a.k = b.i",
          "SELECT sum(n) FROM (SELECT a.i, sum(b.i) AS n FROM t a JOIN t b ON a.k < b.k GROUP BY a.i)",
          "SELECT sum(r) FROM (SELECT sum(i) OVER (PARTITION BY s ORDER BY k) AS r FROM t)",
          "WITH c AS (SELECT k + 1 AS k FROM t) SELECT count(*) FROM c WHERE k > (SELECT avg(k) FROM c)",
          "INSERT INTO t SELECT k + 20000, s || '!', i FROM t ORDER BY k",
          "UPDATE t SET k = -k, s = s || '!' WHERE i % 3 = 0",
          """
          MERGE INTO t USING (SELECT k * 2 AS k FROM t) u USING (k) WHEN MATCHED AND i % 2 = 0 THEN DELETE
          WHEN MATCHED THEN UPDATE SET s = s || '!' WHEN NOT MATCHED THEN INSERT VALUES (k, 'new', 0)""");
  static final List<String> OTHERS =
      List.of(
          "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n % 5 + 1 FROM r) SELECT sum(n) FROM r",
          "DELETE FROM t WHERE i % 3 = 0",
          "INSERT OR IGNORE INTO t SELECT k / 2 * 3, s, i FROM t RETURNING k, upper(s)",
          "CREATE OR REPLACE TABLE t AS SELECT * FROM t WHERE i > 5",
          "CREATE TEMPORARY TABLE t AS SELECT * FROM t WHERE i > 5");
  private static final String CHECKSUM = "SELECT count(*), sum(k * i), max(s) FROM t";

  private final FailingPool pool = new FailingPool();

  @TempDir Path spillFolder;

  /** Refuses the reservation, or the write, at which its countdown reaches zero. */
  private static final class FailingPool extends MemoryPool {
    final AtomicLong reservations = new AtomicLong(-1);
    final AtomicLong writes = new AtomicLong(-1);

    FailingPool() {
      super(1 << 28);
    }

    @Override
    public boolean tryReserve(long bytes) {
      return reservations.decrementAndGet() != 0 && super.tryReserve(bytes);
    }

    @Override
    public void beforeSpill(long bytes) throws IOException {
      if (writes.decrementAndGet() == 0) {
        throw new IOException("No space left on device");
      }
    }
  }

  @ParameterizedTest
  @FieldSource({"SPILLING", "OTHERS"})
  void aRefusedReservationLeavesEverythingAsItWas(String sql) {
    failEachInTurn(sql, pool.reservations, "false", "memory_limit");
  }

  @ParameterizedTest
  @FieldSource("SPILLING")
  void aFailedSpillWriteLeavesEverythingAsItWas(String sql) {
    failEachInTurn(sql, pool.writes, "true", "temp_directory");
  }

  private void failEachInTurn(String sql, AtomicLong countdown, String spill, String setting) {
    Settings settings =
        Settings.of(Map.of("temp_directory", spillFolder.toString(), "debug.spill", spill));
    int failures = 0;
    try (Database database = new Database("", pool)) {
      Session session = database.connect(settings);
      String checksum = restore(session);
      boolean reached = true;
      for (long nth = 1; reached; nth++) {
        long used = pool.used();
        countdown.set(nth);
        boolean failed = fails(session, sql, setting);
        reached = countdown.getAndSet(-1) <= 0;
        if (failed) {
          failures++;
          assertThat(pool.used()).as("memory after failure %d", nth).isEqualTo(used);
          assertThat(run(session, CHECKSUM)).isEqualTo(checksum);
          assertThat(spillFolder).isEmptyDirectory();
        } else {
          // A statement may survive a refusal, by spilling, and a write has then had its effect.
          restore(session);
        }
      }
    }
    assertThat(failures).isPositive();
    assertThat(pool.used()).isZero();
  }

  /** Makes the table afresh, and returns its checksum. */
  private static String restore(Session session) {
    run(session, "DROP TABLE IF EXISTS temp.t, main.t");
    run(session, MemoryTest.CREATE);
    run(session, "CREATE UNIQUE INDEX by_k ON t (k)");
    return run(session, CHECKSUM);
  }

  private static boolean fails(Session session, String sql, String setting) {
    try {
      run(session, sql);
      return false;
    } catch (RangefoldException failure) {
      assertThat(failure.code().sqlState()).startsWith("53");
      assertThat(failure).hasMessageContaining(setting);
      return true;
    }
  }
}
