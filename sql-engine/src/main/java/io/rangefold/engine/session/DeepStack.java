package io.rangefold.engine.session;

import io.rangefold.engine.statement.Failures;
import io.rangefold.runtime.exec.Cancellation;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Plans a long statement on a thread of its own. Parsing, validation and every rewrite recurse over
 * its tree, which the caller's stack may be too small for, and Calcite's loops cannot be cancelled.
 * So the caller leaves at once on a cancel, and the thread at its own next check.
 */
final class DeepStack {
  /** A shorter statement is too shallow to need more than an ordinary stack. */
  private static final int LONG_STATEMENT = 500;

  /** Address space, of which only what is used takes memory. */
  private static final long STACK_BYTES = 256L << 20;

  private static final int POLL_MILLIS = 10;

  private DeepStack() {}

  static <T> T plan(String sql, Cancellation cancellation, Supplier<T> step) {
    if (sql.length() < LONG_STATEMENT) {
      return step.get();
    }
    FutureTask<T> task = new FutureTask<>((Callable<T>) step::get);
    Thread thread = new Thread(null, task, "rangefold-planner", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    while (true) {
      try {
        return task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (ExecutionException e) {
        throw Failures.translate(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        cancellation.check();
      } catch (TimeoutException e) {
        cancellation.check();
      }
    }
  }
}
