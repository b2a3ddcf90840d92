package io.rangefold.engine.session;

import static io.rangefold.engine.session.Sql.DEFAULTS;
import static io.rangefold.engine.session.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.rangefold.engine.statement.Rows;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import io.rangefold.runtime.exec.Cancellation;
import io.rangefold.runtime.memory.MemoryPool;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Connections read, write and cancel at once. {@code -Dminutes=10} keeps them at it that long. */
class ConcurrencyTest {
  private static final int CONNECTIONS = 32;
  private static final int STEPS = 60;
  private static final int ACCOUNTS = 20_000;

  private final MemoryPool pool = new MemoryPool(1 << 30);
  private final Database database = new Database("", pool);
  private final AtomicLong logged = new AtomicLong();
  private final AtomicLong nextKey = new AtomicLong();
  private final long deadline =
      System.nanoTime() + Duration.ofMinutes(Long.getLong("minutes", 0)).toNanos();

  @Test
  void moneyIsConservedAndEveryAcknowledgedInsertIsKept() throws Exception {
    Session session = database.connect(DEFAULTS);
    run(
        session,
        "CREATE TABLE accounts AS SELECT i AS id, 0 AS balance FROM range(?) AS r(i)",
        ACCOUNTS);
    run(session, "CREATE TABLE log (k BIGINT PRIMARY KEY, note VARCHAR)");
    List<Callable<Long>> clients =
        IntStream.range(0, CONNECTIONS)
            .<Callable<Long>>mapToObj(seed -> () -> client(seed))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
    try {
      for (Future<Long> steps : threads.invokeAll(clients)) {
        assertThat(steps.get()).isGreaterThanOrEqualTo(STEPS);
      }
    } finally {
      threads.shutdown();
    }

    assertThat(run(session, "SELECT count(*), count(DISTINCT k) FROM log"))
        .isEqualTo(logged + "," + logged);
    assertBalanced(session);
    run(session, "DROP TABLE accounts, log");
    assertThat(pool.used()).isZero();
    database.close();
  }

  private long client(int seed) {
    Random random = new Random(seed);
    long step = 0;
    try (Session session = database.connect(DEFAULTS)) {
      // No other statement may have to wait for this result, which is never read.
      Rows unread = (Rows) session.execute("SELECT * FROM range(1000000000)", new Cancellation());
      for (; step < STEPS || System.nanoTime() < deadline; step++) {
        switch (random.nextInt(6)) {
          case 0, 1 -> log(session, new Cancellation());
          case 2 -> transfer(session, random);
          case 3 -> transferInTransaction(session, random);
          case 4 -> cancelSoon(session, random);
          default -> assertBalanced(session);
        }
      }
      unread.close();
    }
    return step;
  }

  private void log(Session session, Cancellation cancellation) {
    long key = nextKey.getAndIncrement();
    run(session, cancellation, "INSERT INTO log VALUES (?, ?)", key, "note " + key % 10);
    logged.incrementAndGet();
  }

  private static void transfer(Session session, Random random) {
    int from = random.nextInt(ACCOUNTS / 2);
    String sql =
        "UPDATE accounts SET balance = balance + CASE WHEN id = ? THEN -5 ELSE 5 END WHERE id IN (?, ?)";
    assertThat(run(session, sql, from, from, from + ACCOUNTS / 2)).isEqualTo("2");
  }

  private void transferInTransaction(Session session, Random random) {
    String change = "UPDATE accounts SET balance = balance + ? WHERE id = ?";
    run(session, "BEGIN");
    run(session, change, 3, random.nextInt(ACCOUNTS));
    run(session, change, -3, random.nextInt(ACCOUNTS));
    run(session, "INSERT INTO log VALUES (?, 'transfer')", nextKey.getAndIncrement());
    try {
      session.commit();
      logged.incrementAndGet();
    } catch (RangefoldException failure) {
      assertThat(failure.code()).isEqualTo(ErrorCode.WRITE_CONFLICT);
    }
  }

  private void cancelSoon(Session session, Random random) {
    Cancellation cancellation = new Cancellation();
    Future<?> timer = cancellation.cancelAfter(Duration.ofNanos(random.nextInt(2_000_000)));
    try {
      log(session, cancellation);
      run(
          session,
          cancellation,
          "INSERT INTO log SELECT -1 - i, 'x' FROM range(1000000000000) AS r(i)");
    } catch (RangefoldException failure) {
      assertThat(failure.code()).isEqualTo(ErrorCode.TIMED_OUT);
    } finally {
      timer.cancel(false);
    }
  }

  private static void assertBalanced(Session session) {
    assertThat(run(session, "SELECT count(*), sum(balance) FROM accounts"))
        .isEqualTo(ACCOUNTS + ",0");
  }
}
