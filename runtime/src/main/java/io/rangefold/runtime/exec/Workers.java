package io.rangefold.runtime.exec;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one pool of daemon threads, which end when idle.
 *
 * <p>The thread that asks for parallel work does that work itself, and pool threads join in as they
 * come free. So no query waits for another, and parallel work may nest.
 */
final class Workers {
  static final int IDLE_SECONDS = 2;

  /**
   * Waking a parked thread can take half a millisecond, and a query has dozens of parallel steps.
   * So a wait begins with this long of yielding.
   */
  private static final long SPIN_NANOS = 1_000_000;

  private static final ThreadPoolExecutor POOL = newPool();

  /** The innermost job for which a thread is working. */
  private static final ThreadLocal<Workers> CURRENT = new ThreadLocal<>();

  private final int tasks;
  private final IntConsumer task;
  private final Runnable onFailure;
  private final Thread owner = Thread.currentThread();
  private final @Nullable Workers parent = CURRENT.get();
  private final AtomicInteger claimed = new AtomicInteger();
  private final AtomicInteger finished = new AtomicInteger();
  private final AtomicReference<Throwable> failure = new AtomicReference<>();

  private Workers(int tasks, IntConsumer task, Runnable onFailure) {
    this.tasks = tasks;
    this.task = task;
    this.onFailure = onFailure;
  }

  /**
   * Runs tasks {@code [0, tasks)} and returns when none is running, throwing the first failure.
   *
   * @param onFailure makes the other tasks stop soon
   */
  static void run(
      int threads, int tasks, IntConsumer task, Cancellation cancellation, Runnable onFailure) {
    Workers job = new Workers(tasks, task, onFailure);
    List<Runnable> helpers =
        Collections.nCopies(Math.max(0, Math.min(threads, tasks) - 1), job::work);
    helpers.forEach(POOL::execute);
    job.work();
    // One that still waits behind a long job would keep this one's data alive, and uncounted.
    helpers.forEach(POOL::remove);
    job.await(cancellation);
    Throwable thrown = job.failure.get();
    if (thrown instanceof RuntimeException exception) {
      throw exception;
    } else if (thrown instanceof Error error) {
      throw error;
    }
  }

  /**
   * Whether this thread works for a job that has failed, or for one within such a job. Other
   * threads must go on, because the owner of that job may recover from its failure.
   */
  static boolean isAbandoned() {
    for (Workers job = CURRENT.get(); job != null; job = job.parent) {
      if (job.failure.get() != null) {
        return true;
      }
    }
    return false;
  }

  private void work() {
    Workers outer = CURRENT.get();
    CURRENT.set(this);
    try {
      runTasks();
    } finally {
      if (outer == null) {
        CURRENT.remove();
      } else {
        CURRENT.set(outer);
      }
    }
  }

  private void runTasks() {
    for (int next = claimed.getAndIncrement(); next < tasks; next = claimed.getAndIncrement()) {
      try {
        if (failure.get() == null) {
          task.accept(next);
        }
      } catch (RuntimeException | Error thrown) {
        failure.compareAndSet(null, thrown);
        onFailure.run();
      }
      if (finished.incrementAndGet() == tasks && !owner.equals(Thread.currentThread())) {
        LockSupport.unpark(owner);
      }
    }
  }

  private void await(Cancellation cancellation) {
    long start = System.nanoTime();
    boolean interrupted = false;
    while (finished.get() < tasks) {
      if (System.nanoTime() - start < SPIN_NANOS) {
        pause();
      } else if (Thread.interrupted()) {
        interrupted = true;
        cancellation.cancel();
      } else {
        LockSupport.park(this);
      }
    }
    if (interrupted) {
      owner.interrupt();
    }
  }

  static ThreadFactory daemons(String name) {
    return body -> {
      Thread thread = new Thread(body, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  @SuppressWarnings(
      "ThreadPriorityCheck") // Nothing depends on it: it only lets the JIT's threads run.
  private static void pause() {
    Thread.yield();
  }

  /** A queue that an idle thread watches for a while before it parks. */
  private static final class WatchedQueue extends LinkedBlockingQueue<Runnable> {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
      long start = System.nanoTime();
      while (isEmpty() && System.nanoTime() - start < SPIN_NANOS) {
        pause();
      }
      return super.poll(timeout, unit);
    }
  }

  private static ThreadPoolExecutor newPool() {
    int size = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            size,
            size,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new WatchedQueue(),
            daemons("rangefold-worker"));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
