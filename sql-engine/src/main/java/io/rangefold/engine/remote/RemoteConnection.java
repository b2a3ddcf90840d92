package io.rangefold.engine.remote;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.rangefold.runtime.error.ErrorCode;
import io.rangefold.runtime.error.RangefoldException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The use of one connection, which is borrowed when it is first needed. A driver blocks where
 * neither an interrupt nor a cancellation reaches it, so its work is done on a thread of its own,
 * while the caller waits and watches for those.
 */
final class RemoteConnection implements AutoCloseable {
  private static final long POLL_MILLIS = 10;

  /** Work that outlasts these attempts to cancel it loses its connection. */
  private static final int CANCEL_ATTEMPTS = 10;

  private static final long CANCEL_MILLIS = 200;
  private static final long RELEASE_MILLIS = 5_000;
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rangefold-remote-%d").build();

  private final DataSource source;
  private final Runnable checkCancelled;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(THREADS);
  private @Nullable Future<?> pending;
  private volatile boolean closed;
  private volatile @Nullable BorrowedConnection borrowed;

  RemoteConnection(DataSource source, Runnable checkCancelled) {
    this.source = source;
    this.checkCancelled = checkCancelled;
  }

  /** Does some work with the connection. Only such work may call the methods that follow. */
  <T> T call(Callable<T> work) {
    Future<T> result = submit(work);
    do {
      checkCancelled.run();
    } while (!isDone(result, POLL_MILLIS));
    try {
      return requireNonNull(Futures.getDone(result));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RangefoldException ours ? ours : failure(e.getCause());
    } catch (CancellationException e) {
      throw stopped();
    }
  }

  Connection connection() throws SQLException {
    return borrow().connection();
  }

  /** A statement that is closed with the connection. */
  PreparedStatement prepare(String sql) throws SQLException {
    return borrow().prepare(sql);
  }

  private BorrowedConnection borrow() throws SQLException {
    BorrowedConnection current = borrowed;
    if (current == null) {
      current = new BorrowedConnection(connect());
      borrowed = current;
      if (closed) {
        throw stopped();
      }
      current.begin();
    }
    return current;
  }

  /** The driver's message and its causes may quote a URL with a password, so none is passed on. */
  private Connection connect() {
    try {
      return source.getConnection();
    } catch (SQLException | RuntimeException e) {
      String state =
          e instanceof SQLException sql && sql.getSQLState() != null
              ? " with SQLSTATE " + sql.getSQLState()
              : "";
      throw new RangefoldException(
          ErrorCode.IO,
          ("Cannot connect to the other database: %s%s. Its message may hold credentials; call"
                  + " getConnection() on the DataSource to see it")
              .formatted(e.getClass().getSimpleName(), state));
    }
  }

  private static RangefoldException failure(@Nullable Throwable cause) {
    String what =
        cause instanceof SQLException e
            ? " with SQLSTATE " + e.getSQLState() + ": " + e.getMessage()
            : ": " + cause;
    return new RangefoldException(ErrorCode.IO, "The other database failed" + what, cause);
  }

  private static RangefoldException stopped() {
    return new RangefoldException(ErrorCode.CANCELLED, "The statement was cancelled");
  }

  private synchronized <T> Future<T> submit(Callable<T> work) {
    if (closed) {
      throw stopped();
    }
    Future<T> result = thread.submit(work);
    pending = result;
    return result;
  }

  /** Stops any work, and gives the connection back. It never throws, and never waits for long. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    BorrowedConnection held = borrowed;
    if (pending != null) {
      if (held == null) {
        // The interrupt ends a wait for a pool. A connection that still arrives is released below.
        pending.cancel(true);
      } else {
        stop(pending, held);
      }
      Future<?> released = thread.submit(this::release);
      if (held != null && !isDone(released, RELEASE_MILLIS)) {
        held.abort();
      }
    }
    thread.shutdown();
  }

  /** A request to cancel is lost if the statement has not yet arrived, so it is repeated. */
  private static void stop(Future<?> work, BorrowedConnection held) {
    for (int attempt = 0; !isDone(work, attempt == 0 ? POLL_MILLIS : CANCEL_MILLIS); attempt++) {
      if (attempt == CANCEL_ATTEMPTS) {
        held.abort();
        return;
      }
      held.cancel();
    }
  }

  private void release() {
    BorrowedConnection held = borrowed;
    if (held != null) {
      held.release();
    }
  }

  private static boolean isDone(Future<?> work, long millis) {
    try {
      Uninterruptibles.getUninterruptibly(work, millis, MILLISECONDS);
      return true;
    } catch (ExecutionException | CancellationException | TimeoutException e) {
      return work.isDone();
    }
  }
}
