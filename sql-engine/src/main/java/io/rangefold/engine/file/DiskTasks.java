package io.rangefold.engine.file;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Work that only waits for the disk, such as forcing or deleting files. A disk serves many such
 * requests at once, so they get threads of their own, and the query's threads go on computing.
 */
final class DiskTasks implements AutoCloseable {
  private static final int THREADS = 16;

  private final ExecutorService pool =
      Executors.newFixedThreadPool(
          THREADS,
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("rangefold-disk").build());
  private final Queue<Future<?>> started = new ConcurrentLinkedQueue<>();

  void start(OutputFile.Step task) {
    started.add(
        pool.submit(
            () -> {
              task.run();
              return task;
            }));
  }

  /** Waits for the tasks so far, making a check before each, and throws the first failure. */
  void await(Runnable check) throws IOException {
    for (Future<?> task = started.poll(); task != null; task = started.poll()) {
      check.run();
      try {
        Uninterruptibles.getUninterruptibly(task);
      } catch (ExecutionException e) {
        Throwable failure = Objects.requireNonNull(e.getCause());
        Throwables.throwIfUnchecked(failure);
        throw (IOException) failure;
      }
    }
  }

  /** Drops the tasks that have not begun, and waits for the others. */
  @Override
  public void close() {
    pool.shutdownNow();
    Uninterruptibles.awaitTerminationUninterruptibly(pool);
  }
}
