package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.assertFails;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.memory.MemoryPool;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A quantile stops wherever it is cancelled, and frees what it held. */
class QuantileCancellationTest {
  private static final int STOPS = 8;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT MEDIAN(k) OVER (ORDER BY i) FROM t                                                   | ''
          SELECT MEDIAN(b.i) FROM t a JOIN t b ON b.k < a.k AND b.i < a.i GROUP BY a.i                | ''
          SELECT MEDIAN(b.i) FROM t a JOIN t b ON a.k BETWEEN b.k AND b.k + 900 GROUP BY a.i          | grant_pages=8
          SELECT MEDIAN(b.i), MEDIAN(a.i) FROM t a JOIN t b ON b.k < a.k                              | grant_pages=8
          """)
  void aCancelledQuantileHoldsNothing(String sql, String costs) {
    MemoryPool pool = new MemoryPool(1 << 28);
    try (Database database = new Database("", pool)) {
      Session session = database.connect(DEFAULTS);
      run(session, "CREATE TABLE t AS SELECT i, i * 7919 % 1009 AS k FROM range(600) AS r(i)");
      run(session, "SET threads = 1");
      run(session, "SET \"debug.costs\" = '" + costs + "'");
      String expected = run(session, sql);
      long tables = pool.used();
      AtomicLong checks = new AtomicLong();
      run(session, Cancellation.following(() -> checks.incrementAndGet() < 0), sql);
      for (int stop = 1; stop <= STOPS; stop++) {
        AtomicLong left = new AtomicLong(checks.get() * stop / (STOPS + 1));
        Cancellation cancellation = Cancellation.following(() -> left.decrementAndGet() < 0);
        assertFails(ErrorCode.CANCELLED, () -> run(session, cancellation, sql));
        assertThat(pool.used()).isEqualTo(tables);
      }
      assertThat(run(session, sql)).isEqualTo(expected);
    }
  }
}
