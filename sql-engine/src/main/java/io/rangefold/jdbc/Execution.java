package io.rangefold.jdbc;

import io.rangefold.runtime.exec.Cancellation;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement, from planning to its last row. Its timeout counts only the time spent in
 * the engine, so an application that is slow to read a result is not timed out.
 */
final class Execution {
  private final Cancellation cancellation = new Cancellation();
  private @Nullable Duration remaining;

  /** A timeout of 0 means none. */
  Execution(int timeoutSeconds) {
    remaining = timeoutSeconds == 0 ? null : Duration.ofSeconds(timeoutSeconds);
  }

  Cancellation cancellation() {
    return cancellation;
  }

  /** Runs a step on the clock. */
  <T extends @Nullable Object> T step(Supplier<T> work) {
    Duration allowed = remaining;
    if (allowed == null) {
      return work.get();
    }
    long start = System.nanoTime();
    Future<?> alarm = cancellation.cancelAfter(allowed);
    try {
      return work.get();
    } finally {
      alarm.cancel(false);
      remaining = allowed.minusNanos(System.nanoTime() - start);
    }
  }
}
